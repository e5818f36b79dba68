// For each side, up to $most of its snippets, evenly spaced through the corpus.
UNWIND range(0, size($wanted) - 1) AS place
WITH place, $wanted[place] AS sought
CALL (sought) {
  /* corpus/side */
}
WITH place, COLLECT {
  CALL (side) {
    /* corpus/holders */
  }
  RETURN snippet.number ORDER BY snippet.number
} AS numbers
RETURN CASE
  WHEN size(numbers) <= $most THEN numbers
  ELSE [at IN range(0, $most - 1) | numbers[at * size(numbers) / $most]]
END AS row
ORDER BY place
