// How the term with each key is spelled.
UNWIND range(0, size($wanted) - 1) AS place
WITH place, $wanted[place] AS key
MATCH (term:Semkin:Term {version: $version, key: key})
USING INDEX term:Semkin(version, key)
RETURN [term.text] AS row
ORDER BY place
