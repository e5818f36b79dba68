"""Flat arrays, sparse rows, hashing and compiled kernels. Nothing here knows of words."""
