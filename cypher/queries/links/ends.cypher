// A version's concepts or items that have some ids, in one row for the driver's sake.
MATCH (node:Semkin {version: $version})
USING INDEX node:Semkin(version, number)
WHERE node.number >= 0 AND $label IN labels(node) AND node.id IN $ids
RETURN collect([node.id, elementId(node)])
