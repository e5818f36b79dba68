// What two concepts have in common
// Their common ancestors, deepest first. The deeper the first, the more alike they are.
MATCH (wordnet:Semkin:Dataset {name: 'wordnet'})
MATCH (:Concept {version: wordnet.version, id: 'car.n.01'})-[:IS_A*0..]->(above)
WITH wordnet, collect(DISTINCT above) AS ancestors
MATCH (:Concept {version: wordnet.version, id: 'bicycle.n.01'})-[:IS_A*0..]->(shared)
WHERE shared IN ancestors
RETURN DISTINCT shared.id AS id, shared.depth AS depth
ORDER BY depth DESC
