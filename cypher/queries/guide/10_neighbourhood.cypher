// A co-occurrence neighbourhood
// The terms that share most snippets with a word, for how common they are. Each edge shows its
// count.
MATCH (corpus:Semkin:Dataset {name: 'definitions'})
MATCH route = (:Term {version: corpus.version, text: 'violin'})-[together:CO_OCCURS]-(other)
RETURN route
ORDER BY together.count / sqrt(other.snippets) DESC
LIMIT 25
