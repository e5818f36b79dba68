"""Graphs, nested JSON and outlines."""
