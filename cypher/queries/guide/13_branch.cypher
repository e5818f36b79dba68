// What lies under a branch
// After match with --write, your nodes or items point at concepts. These were matched to Tools, in
// the ontology named aisles, or to anything below it.
MATCH (aisles:Semkin:Dataset {name: 'aisles'})
MATCH (:Concept {version: aisles.version, label: 'Tools'})<-[:IS_A*0..]-(concept)
WITH DISTINCT concept
MATCH route = (concept)<-[found]-()
WHERE found.semkin STARTS WITH 'match '
RETURN route LIMIT 100
