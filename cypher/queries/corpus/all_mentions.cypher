// For each snippet in a page, the terms that it mentions.
MATCH (snippet:Semkin:Snippet {version: $version})
USING INDEX snippet:Semkin(version, number)
WHERE $start <= snippet.number < $stop
RETURN [(snippet)-[:MENTIONS]->(term:Semkin) WHERE term.version = $version | term.number] AS row
ORDER BY snippet.number
