// What two words are both seen with
// Words are alike if they keep the same company, even when they never meet.
MATCH (corpus:Semkin:Dataset {name: 'definitions'})
MATCH (:Term {version: corpus.version, text: 'coffee'})-[a:CO_OCCURS]-(shared)
MATCH (shared)-[b:CO_OCCURS]-(:Term {text: 'tea'})
RETURN shared.text AS term, a.count AS coffee, b.count AS tea, shared.snippets AS snippets
ORDER BY 1.0 * coffee * tea / snippets DESC
LIMIT 25
