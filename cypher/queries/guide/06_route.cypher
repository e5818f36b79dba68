// The route between two concepts
// The shortest one over is-a edges, going up or down.
MATCH (wordnet:Semkin:Dataset {name: 'wordnet'})
MATCH (a:Concept {version: wordnet.version, id: 'dog.n.01'})
MATCH (b:Concept {version: wordnet.version, id: 'goose.n.01'})
MATCH route = shortestPath((a)-[:IS_A*]-(b))
RETURN route
