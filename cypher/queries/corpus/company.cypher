// How many snippets hold a side, and each term that is in $least of those, or else in them all.
WITH $sought AS sought
CALL (sought) {
  /* corpus/side */
}
WITH side.term AS one, COLLECT {
  /* corpus/holders */
} AS snippets
WITH size(snippets) AS held, COLLECT {
  CALL (one, snippets) {
    MATCH (one)-[pair:CO_OCCURS]-(term:Semkin)
    WHERE term.version = $version
    RETURN term, pair.count AS stored, 0 AS counted
    UNION ALL
    // Function words, pairs seen once, phrases and sets have no edge.
    UNWIND snippets AS snippet
    MATCH (snippet)-[:MENTIONS]->(term:Semkin)
    WITH term, count(*) AS counted
    WHERE term.version = $version
    RETURN term, null AS stored, counted
  }
  WITH term, coalesce(max(stored), sum(counted)) AS together
  WHERE together >= $least OR together = size(snippets)
  RETURN [term.key, together, term.snippets, term.text] ORDER BY term.number
} AS terms
RETURN [held, terms] AS row
