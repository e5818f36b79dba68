// The least sure matches
// Check these first. Each relationship that Semkin wrote names its job in the property semkin.
MATCH (source)-[found]->(target)
WHERE found.semkin STARTS WITH 'match '
RETURN coalesce(source.name, source.title, source.text, source.id) AS source,
  coalesce(target.label, target.text) AS target, found.confidence AS confidence, found.why AS why
ORDER BY confidence LIMIT 25
