// Each snippet's text and source.
UNWIND range(0, size($wanted) - 1) AS place
WITH place, $wanted[place] AS number
MATCH (snippet:Semkin:Snippet {version: $version, number: number})
USING INDEX snippet:Semkin(version, number)
RETURN [snippet.text, snippet.source] AS row
ORDER BY place
