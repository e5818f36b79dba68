// Join items to concepts of one version of an ontology. A row is an item and a concept's number.
UNWIND $rows AS row
MATCH (item) WHERE elementId(item) = row[0]
MATCH (concept:Semkin {version: $ontology, number: row[1]})
USING INDEX concept:Semkin(version, number)
WHERE 'Concept' IN labels(concept)
CREATE (item)-[:ABOUT]->(concept)
RETURN null AS made
