// Rows of source, kind, target, and 1 for an edge of the concept tree.
MATCH (source:Semkin:Concept {version: $version})
USING INDEX source:Semkin(version, number)
WHERE $start <= source.number < $stop
MATCH (source)-[edge]->(target)
WITH source, edge, target, $kinds[type(edge)] AS kind
WHERE kind IS NOT NULL AND 'Semkin' IN labels(target) AND target.version = $version
RETURN [source.number, kind, target.number, CASE WHEN edge.tree THEN 1 ELSE 0 END] AS row
