"""Pair the concepts of two ontologies, by their names and their places in the hierarchies."""
