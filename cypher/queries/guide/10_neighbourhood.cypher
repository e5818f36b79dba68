// A co-occurrence neighbourhood
// The terms that share most snippets with a word, for how common they are. Each edge shows its
// count.
MATCH (corpus:Semkin:Dataset {name: 'definitions'})
MATCH route = (:Term {version: corpus.version, text: 'violin'})-[together:CO_OCCURS]-(other)
WITH route, together.count AS together, COUNT { (other)<-[:MENTIONS]-() } AS apart
RETURN route
ORDER BY together / sqrt(apart) DESC
LIMIT 25
