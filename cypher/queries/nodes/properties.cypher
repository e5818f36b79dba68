// Each node of a label, and some of its properties. Vectors are no text, so they stay here.
MATCH (node:$($label))
WHERE NOT node:Semkin
RETURN elementId(node), [
  property IN $properties | CASE WHEN node[property] IS NOT :: LIST<FLOAT> THEN node[property] END
]
