UNWIND $rows AS row
MATCH (source) WHERE elementId(source) = row[0]
MATCH (target) WHERE elementId(target) = row[1]
CREATE (source)-[:$($type) {semkin: $job, score: row[2], confidence: row[3], why: row[4]}]->(target)
RETURN count(*)
