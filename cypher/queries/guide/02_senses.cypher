// A word's senses
// A term names several concepts. The heaviest is the commonest sense, which hct takes.
MATCH (wordnet:Semkin:Dataset {name: 'wordnet'})
MATCH (:Term {version: wordnet.version, text: 'bank'})-[names:NAMES]->(sense)
RETURN sense.id AS id, round(names.weight, 2) AS weight, sense.definition AS definition
ORDER BY weight DESC, id
