"""Wordnets: database files and WN-LMF XML."""
