"""Ontologies as their publishers ship them, one module a format. `reader.py` picks the format."""
