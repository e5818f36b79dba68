// For each term in a page, its partners and their counts, by turns.
MATCH (term:Semkin:Term {version: $version})
USING INDEX term:Semkin(version, number)
WHERE $start <= term.number < $stop
RETURN COLLECT {
  MATCH (term)-[pair:CO_OCCURS]->(partner:Semkin) WHERE partner.version = $version
  UNWIND [partner.number, pair.count] AS value
  RETURN value
} AS row
ORDER BY term.number
