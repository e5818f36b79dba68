"""The default measure: spread each word over the ontology, then align the words of two texts."""
