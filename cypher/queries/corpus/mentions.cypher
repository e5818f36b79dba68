// For each snippet, the terms that it mentions.
UNWIND range(0, size($wanted) - 1) AS place
WITH place, $wanted[place] AS number
MATCH (snippet:Semkin:Snippet {version: $version, number: number})
USING INDEX snippet:Semkin(version, number)
RETURN [(snippet)-[:MENTIONS]->(term:Semkin) WHERE term.version = $version | term.number] AS row
ORDER BY place
