// For each pair of sides: the snippets that hold the first, the second and both.
WITH COLLECT {
  UNWIND range(0, size($sides) - 1) AS place
  WITH place, $sides[place] AS sought
  CALL (sought) {
    /* corpus/side */
  }
  RETURN side {.*, size: CASE
    WHEN side.term IS NOT NULL THEN side.term.snippets
    WHEN isEmpty(side.terms) THEN size(side.numbers)
    ELSE COUNT {
      /* corpus/holders */
    }
  END}
  ORDER BY place
} AS sides
UNWIND range(0, size($pairs) - 1) AS place
WITH place, sides[$pairs[place][0]] AS a, sides[$pairs[place][1]] AS b
WITH place, a.size AS with_a, b.size AS with_b, a.term AS one, b.term AS another,
  CASE WHEN a.size <= b.size THEN a ELSE b END AS side,
  CASE WHEN a.size <= b.size THEN b ELSE a END AS other
OPTIONAL MATCH (one)-[pair:CO_OCCURS]-(another)
// Only content words that meet twice have an edge. The rest are counted, from the rarer side.
CALL (pair, side, other) {
  WITH * WHERE pair IS NULL
  CALL (side) {
    /* corpus/holders */
  }
  WITH snippet
  WHERE any(term IN other.terms WHERE EXISTS { (snippet)-[:MENTIONS]->(term) })
    OR snippet.number IN other.numbers
  RETURN count(*) AS counted
}
RETURN [with_a, with_b, coalesce(pair.count, counted)] AS row
ORDER BY place
