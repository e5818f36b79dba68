// Each node of a label: its id, which is a property or else its element id, and its element id.
MATCH (node:$($label))
WHERE NOT node:Semkin
RETURN collect([CASE WHEN $id IS NULL THEN elementId(node) ELSE node[$id] END, elementId(node)])
