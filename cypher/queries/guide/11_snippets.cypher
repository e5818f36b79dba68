// The snippets behind an edge
// Where two terms occur together.
MATCH (corpus:Semkin:Dataset {name: 'definitions'})
MATCH (:Term {version: corpus.version, text: 'violin'})<-[:MENTIONS]-(snippet)
MATCH (snippet)-[:MENTIONS]->(:Term {text: 'bow'})
RETURN snippet.text AS text, snippet.source AS source
LIMIT 25
