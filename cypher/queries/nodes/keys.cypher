// The label is a parameter, so it is never read as Cypher.
MATCH (node:$($label))
WHERE NOT node:Semkin
UNWIND keys(node) AS key
RETURN DISTINCT key
ORDER BY key
