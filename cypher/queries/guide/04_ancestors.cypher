// A concept's ancestors
// A dog has two parents. The edge with tree: true is the one in the concept tree.
MATCH (wordnet:Semkin:Dataset {name: 'wordnet'})
MATCH (:Concept {version: wordnet.version, id: 'dog.n.01'})-[:IS_A*0..]->(above)
WITH DISTINCT above
MATCH route = (above)-[:IS_A]->()
RETURN route
