// Each term's key, and how many snippets mention it.
UNWIND range(0, size($wanted) - 1) AS place
WITH place, $wanted[place] AS number
MATCH (term:Semkin:Term {version: $version, number: number})
USING INDEX term:Semkin(version, number)
RETURN [term.key, term.snippets] AS row
ORDER BY place
