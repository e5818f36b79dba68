// A relevancy set
// What hct compares: a concept with its ancestors and descendants in the concept tree. The
// descendants are the concepts numbered from its first to its last, so scoring never lists them.
MATCH (wordnet:Semkin:Dataset {name: 'wordnet'})
MATCH (direct:Concept {version: wordnet.version, id: 'wolf.n.01'})
CALL (direct) {
  MATCH (direct)-[:IS_A* {tree: true}]->(concept)
  RETURN DISTINCT concept, 'ancestor' AS role
  UNION
  RETURN direct AS concept, 'direct' AS role
  UNION
  MATCH (concept:Semkin:Concept {version: direct.version})
  WHERE direct.first < concept.number <= direct.last
  RETURN concept, 'descendant' AS role
}
RETURN concept, role
ORDER BY concept.first
