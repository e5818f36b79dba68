MATCH (alias:Semkin:Alias {version: $version})
USING SCAN alias:Alias
RETURN [alias.id, head([(alias)-[:MEANS]->(concept:Semkin) | concept.number] + -1)] AS row
ORDER BY alias.number
