MATCH (node:Semkin {version: $version})
USING INDEX node:Semkin(version, number)
WHERE node.number >= 0
WITH node LIMIT $nodes
DETACH DELETE node
RETURN 1 AS done
