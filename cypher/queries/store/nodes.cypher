MATCH (node:Semkin {version: $version})
USING INDEX node:Semkin(version, number)
WHERE $start <= node.number < $stop AND $label IN labels(node)
RETURN [property IN $properties | node[property]] AS row
ORDER BY node.number
