// What is `sought`, with its words as terms. `term` is set if it is one term and no more.
WITH sought[1] AS numbers, COLLECT {
  UNWIND sought[0] AS key
  MATCH (term:Semkin:Term {version: $version, key: key})
  USING INDEX term:Semkin(version, key)
  RETURN term
} AS terms
RETURN {
  terms: terms,
  numbers: numbers,
  term: CASE WHEN size(terms) = 1 AND isEmpty(numbers) THEN head(terms) END
} AS side
