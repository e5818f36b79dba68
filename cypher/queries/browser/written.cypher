MATCH route = ()-[edge]->()
WHERE type(edge) IN $types AND edge.semkin IN $jobs
RETURN route ORDER BY edge.confidence, edge.score LIMIT 100
