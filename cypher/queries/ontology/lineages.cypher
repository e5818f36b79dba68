// Some concepts and all their ancestors, by any is-a edge. Asking only for distinct ends lets the
// planner prune the traversal.
UNWIND $concepts AS number
MATCH (direct:Semkin:Concept {version: $version, number: number})
USING INDEX direct:Semkin(version, number)
MATCH (direct)-[:IS_A*0..]->(concept)
WITH DISTINCT concept
WHERE concept:Semkin AND concept.version = $version
RETURN [
  concept.number,
  [(concept)-[:IS_A]->(parent:Semkin) WHERE parent.version = $version | parent.number],
  concept.depth,
  concept.descendants,
  coalesce(concept.part_of_speech, ''),
  concept.id,
  concept.label
] AS row
