// For each pair of sides, the supports of the words in its chosen snippets: alone, with the first
// and with the second, followed by the keys of the words that have them.
UNWIND range(0, size($wanted) - 1) AS place
WITH place, $wanted[place][0] AS chosen, $wanted[place][1..] AS sides
WITH place, COLLECT {
  UNWIND chosen AS number
  MATCH (snippet:Semkin:Snippet {version: $version, number: number})
  USING INDEX snippet:Semkin(version, number)
  WITH number, [(snippet)-[:MENTIONS]->(term:Semkin) WHERE term.version = $version | term.key] AS keys
  WITH keys, [
    side IN sides | toInteger(any(key IN side[0] WHERE key IN keys) OR number IN side[1])
  ] AS holds
  UNWIND keys + $every AS key
  WITH key, count(*) AS alone, sum(holds[0]) AS with_a, sum(holds[1]) AS with_b
  WITH alone, with_a, with_b, collect(key) AS keys
  RETURN [alone, with_a, with_b] + keys
} AS groups
RETURN groups AS row
ORDER BY place
