"""Cutting documents into snippets, counting their words, and the words' vectors."""
