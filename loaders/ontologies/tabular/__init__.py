"""Ontologies in tables."""
