// A row is a relationship, its two ends, and the two that it is to have.
UNWIND $rows AS row
MATCH (source)-[edge]->(target)
WHERE elementId(edge) = row[0] AND elementId(source) = row[1] AND elementId(target) = row[2]
MATCH (new_source) WHERE elementId(new_source) = row[3]
MATCH (new_target) WHERE elementId(new_target) = row[4]
WITH edge, type(edge) AS kind, properties(edge) AS held, new_source, new_target
DELETE edge
CREATE (new_source)-[moved:$(kind)]->(new_target)
SET moved = held
RETURN 1 AS done
