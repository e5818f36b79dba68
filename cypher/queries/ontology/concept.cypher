// What only one concept's details need. $kinds numbers the ontology's own types of relation.
MATCH (concept:Semkin:Concept {version: $version, number: $concept})
USING INDEX concept:Semkin(version, number)
WITH concept, COLLECT {
  CALL (concept) {
    MATCH (concept)-[edge]->(other:Semkin) RETURN edge, other, false AS is_incoming
    UNION ALL
    MATCH (concept)<-[edge]-(other:Semkin) RETURN edge, other, true AS is_incoming
  }
  WITH $kinds[type(edge)] AS kind, other, is_incoming
  WHERE kind IS NOT NULL AND other:Concept AND other.version = $version
  RETURN [kind, other.number, is_incoming]
  ORDER BY is_incoming, CASE WHEN is_incoming THEN other.number END, kind, other.number
} AS relations
RETURN [
  coalesce(concept.definition, ''),
  coalesce(concept.examples, []),
  COUNT { (concept)<-[:IS_A]-(child:Semkin) WHERE child.version = $version },
  relations[..$most],
  size(relations)
] AS row
