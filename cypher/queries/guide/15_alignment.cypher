// An alignment
// After align with --write, the paired concepts of two ontologies, each with its parents.
MATCH pair = (source:Semkin:Concept)-[found]->(target:Semkin:Concept)
WHERE found.semkin STARTS WITH 'align '
WITH pair, source, target ORDER BY source.depth LIMIT 50
RETURN pair, [up = (source)-[:IS_A]->() | up] + [up = (target)-[:IS_A]->() | up] AS parents
