// For each word's key, the snippets that mention it.
UNWIND range(0, size($wanted) - 1) AS place
WITH place, $wanted[place] AS key
OPTIONAL MATCH (term:Semkin:Term {version: $version, key: key})
USING INDEX term:Semkin(version, key)
RETURN coalesce(
  [(term)<-[:MENTIONS]-(snippet:Semkin) WHERE snippet.version = $version | snippet.number], []
) AS row
ORDER BY place
