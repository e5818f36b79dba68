// The relevancy sets of some concepts: ancestors by traversal, and descendants as first..last.
// Asking only for distinct ends lets the planner prune the traversal.
UNWIND $concepts AS number
MATCH (direct:Semkin:Concept {version: $version, number: number})
USING INDEX direct:Semkin(version, number)
MATCH (direct)-[:IS_A*0.. {tree: true}]->(concept)
WITH DISTINCT concept
WHERE concept:Semkin
RETURN [
  concept.first,
  concept.last,
  head([(concept)-[:IS_A {tree: true}]->(parent:Semkin) | parent.first] + -1),
  concept.height,
  concept.id,
  concept.label
] AS row
