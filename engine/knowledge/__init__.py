"""Datasets in use, and what is derived from them for any measure."""
