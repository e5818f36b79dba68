// Beyond is-a
// Parts, derived words, opposites and topics. The blend measure spreads weight along these too.
MATCH (wordnet:Semkin:Dataset {name: 'wordnet'})
MATCH route = (:Concept {version: wordnet.version, id: 'bicycle.n.01'})-[edge]-(:Concept)
WHERE type(edge) <> 'IS_A'
RETURN route
