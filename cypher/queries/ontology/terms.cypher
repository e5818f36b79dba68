// Rows of text, form, head, concept, weight and traits, for the names and ids under some heads.
UNWIND $heads AS head
MATCH (node:Semkin {version: $version, key: head})
USING INDEX node:Semkin(version, key)
UNWIND CASE
  WHEN node:Term THEN [
    (node)-[names:NAMES]->(concept:Semkin) |
    [node.text, node.form, head, concept.number, names.weight, names.traits]
  ]
  WHEN node:Concept THEN [[node.id, 'id', head, node.number, 1.0, 0]]
  ELSE [[node.id, 'id', head, head([(node)-[:MEANS]->(meant:Semkin) | meant.number] + -1), 1.0, 0]]
END AS row
RETURN row
