"""Snippets and their co-occurrence counts."""
