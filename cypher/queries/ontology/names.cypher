UNWIND $concepts AS number
MATCH (concept:Semkin:Concept {version: $version, number: number})
USING INDEX concept:Semkin(version, number)
RETURN [
  number,
  concept.id,
  [concept.label] + coalesce(concept.synonyms, []),
  coalesce(concept.part_of_speech, '')
] AS row
