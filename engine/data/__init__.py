"""Ontologies, corpora and collections as they are stored, and what a store must do."""
