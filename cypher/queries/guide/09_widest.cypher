// The widest concepts
// One such word in a sentence brings thousands of descendants into its relevancy set.
MATCH (wordnet:Semkin:Dataset {name: 'wordnet'})
MATCH (concept:Concept {version: wordnet.version})
RETURN concept.id AS id, concept.last - concept.first AS descendants
ORDER BY descendants DESC
LIMIT 25
