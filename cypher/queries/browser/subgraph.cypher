MATCH (dataset:Semkin:Dataset) WHERE dataset.name IN $ontologies
MATCH (concept:Semkin:Concept {version: dataset.version})
WHERE concept.id IN $ids
WITH collect(concept) AS chosen
UNWIND chosen AS concept
MATCH (concept)-[:IS_A*0.. {tree: true}]->(above)
WITH DISTINCT chosen, above
WHERE above IN chosen OR any(other IN chosen WHERE NOT above.first <= other.first <= above.last)
RETURN above, [
  route = (above)-[edge]->(next) WHERE next IN chosen
    OR edge.tree AND any(other IN chosen WHERE NOT above.first <= other.first <= above.last)
  | route
] AS routes
