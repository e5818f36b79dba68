// The first $most children of each of some concepts.
UNWIND $concepts AS number
MATCH (concept:Semkin:Concept {version: $version, number: number})
USING INDEX concept:Semkin(version, number)
RETURN [number, COLLECT {
  MATCH (concept)<-[:IS_A]-(child:Semkin) WHERE child.version = $version
  RETURN child.number ORDER BY child.number LIMIT $most
}] AS row
