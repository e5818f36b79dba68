"""OWL, RDFS and SKOS, in any syntax."""
