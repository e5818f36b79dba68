UNWIND $rows AS row
MATCH (source) WHERE elementId(source) = row[0]
MATCH (target) WHERE elementId(target) = row[1]
CREATE (source)-[edge:$($type)]->(target)
SET edge = coalesce(row[2], {})
RETURN null AS made
