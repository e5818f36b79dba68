// For each word: how many snippets mention it. For each phrase: the snippets that have all its
// words, and the texts of the first few, in which the words' order is still to be checked.
UNWIND range(0, size($wanted) - 1) AS place
WITH place, $wanted[place] AS keys
WITH place, keys, COLLECT {
  UNWIND keys AS key
  MATCH (term:Semkin:Term {version: $version, key: key})
  USING INDEX term:Semkin(version, key)
  RETURN term ORDER BY term.snippets
} AS terms
WITH place, keys, terms, head(terms) AS rarest
WITH place, CASE WHEN size(keys) = 1 THEN rarest.snippets END AS mentions, COLLECT {
  UNWIND CASE WHEN 1 < size(keys) = size(terms) THEN [rarest] ELSE [] END AS first
  MATCH (first)<-[:MENTIONS]-(snippet:Semkin)
  WHERE snippet.version = $version
    AND all(term IN tail(terms) WHERE EXISTS { (snippet)-[:MENTIONS]->(term) })
  RETURN snippet ORDER BY snippet.number
} AS snippets
RETURN [
  coalesce(mentions, size(snippets)),
  [snippet IN snippets | snippet.number],
  [snippet IN snippets[..$texts] | snippet.text]
] AS row
ORDER BY place
