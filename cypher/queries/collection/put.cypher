// A row is an item's node, or null for a new one, and its properties.
UNWIND range(0, size($rows) - 1) AS place
WITH place, $rows[place][0] AS node, $rows[place][1] AS held
CALL (node) {
  MATCH (item) WHERE elementId(item) = node
  CALL (item) {
    MATCH (item)-[about:ABOUT]->(:Semkin:Concept) WHERE isEmpty(keys(about))
    DELETE about
  }
  RETURN item
  UNION ALL
  WITH * WHERE node IS NULL
  CREATE (item:Semkin:Item {dataset: $dataset, version: $version})
  RETURN item
}
SET item += held
RETURN elementId(item) ORDER BY place
