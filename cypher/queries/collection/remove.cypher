// Returns the relationships that went with the items, less those that Semkin made within its data.
UNWIND $nodes AS node
MATCH (item) WHERE elementId(item) = node
WITH item, item.id AS id, [
  (item)-[edge]-(other) WHERE NOT (other:Semkin AND (
    edge.semkin IS NOT NULL OR type(edge) = 'ABOUT' AND other:Concept AND isEmpty(keys(edge))
  )) | [elementId(edge), type(edge)]
] AS theirs
DETACH DELETE item
WITH id, theirs
UNWIND theirs AS edge
RETURN edge[0], edge[1], id
