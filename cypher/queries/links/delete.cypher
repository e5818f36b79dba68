// The type is a parameter, so it is never read as Cypher.
MATCH ()-[edge:$($type)]->()
WHERE edge.semkin = $job
DELETE edge
