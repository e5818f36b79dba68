// A version's concepts or items that have some ids.
MATCH (node:Semkin {version: $version})
USING INDEX node:Semkin(version, number)
WHERE node.number >= 0 AND $label IN labels(node) AND node.id IN $ids
RETURN node.id, elementId(node)
