"""Ontologies as their publishers ship them. `reader.py` picks the format."""
