// A version's nodes of one label whose first property has one of some $values, the last first.
CALL () {
  MATCH (node:Semkin {version: $version})
  USING INDEX node:Semkin(version, number)
  WHERE node.number >= 0
  RETURN node
  UNION ALL
  MATCH (node:Semkin {handle: 'version/' + $version})
  USING INDEX node:Semkin(handle)
  RETURN node
}
WITH node WHERE $label IN labels(node) AND node[$properties[0]] IN $values
RETURN elementId(node), [property IN $properties | node[property]],
  CASE WHEN node:Item AND node.numbered THEN [node.text, node.concepts] END
ORDER BY node.number DESC
