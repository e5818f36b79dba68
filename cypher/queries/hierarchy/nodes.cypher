// Each node, the properties asked for, and the nodes that its edges of one type lead to.
MATCH (node:$($label))
WHERE NOT node:Semkin
RETURN
  elementId(node),
  [property IN $properties | node[property]],
  [(node)-[edge]->(other) WHERE type(edge) = $type | elementId(other)]
