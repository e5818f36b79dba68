// A few concepts with a name that holds some text: at its start first, and then in a short name.
MATCH (concept:Semkin:Concept {version: $version})
USING INDEX concept:Semkin(version, number)
WHERE concept.number >= 0
UNWIND [concept.label] + coalesce(concept.synonyms, []) AS name
WITH concept, toLower(name) AS name WHERE name CONTAINS $part
WITH concept, min([toInteger(NOT name STARTS WITH $part), size(name)]) AS rank
RETURN [concept.number] AS row
ORDER BY rank, concept.number LIMIT $most
