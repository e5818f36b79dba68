// Synonyms
// The other terms that name a word's senses.
MATCH (wordnet:Semkin:Dataset {name: 'wordnet'})
MATCH route = (:Term {version: wordnet.version, text: 'car'})-[:NAMES]->()<-[:NAMES]-()
RETURN route
