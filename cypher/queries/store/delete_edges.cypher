MATCH (node:Semkin {version: $version})
USING INDEX node:Semkin(version, number)
WHERE node.number >= 0
WITH node LIMIT $nodes
MATCH (node)-[edge]-()
WITH DISTINCT edge LIMIT $edges
DELETE edge
RETURN 1 AS done
