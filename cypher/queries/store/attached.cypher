// The relationships at a version's nodes, less those of its $own types that stay within it.
CALL () {
  MATCH (node:Semkin {version: $version})
  USING INDEX node:Semkin(version, number)
  WHERE node.number >= 0
  RETURN node
  UNION ALL
  MATCH (node:Semkin)
  USING INDEX node:Semkin(handle)
  WHERE node.handle IN $handles
  RETURN node
}
MATCH (node)-[edge]-(other)
WHERE NOT (type(edge) IN $own AND other:Semkin AND coalesce(other.version = $version, false))
WITH DISTINCT edge
WITH edge, startNode(edge) AS source, endNode(edge) AS target
WITH edge, source, target,
  type(edge) = 'ABOUT' AND source:Semkin:Item AND target:Semkin:Concept AND isEmpty(keys(edge))
    AS is_about
// A collection's new version has ABOUT edges of its own.
WHERE NOT (is_about AND source.version = $version)
// What a job found about an item goes with that item, unless it hangs on one of the user's nodes.
WITH edge, source, target, is_about OR (
  edge.semkin IS NOT NULL AND source:Semkin AND target:Semkin
  AND any(tip IN [source, target] WHERE tip:Item AND tip.version = $version)
) AS is_ours
RETURN elementId(edge), type(edge), is_ours, [tip IN [source, target] | [
  elementId(tip),
  CASE WHEN tip:Semkin AND tip.version = $version
    THEN head([label IN labels(tip) WHERE label IN keys($identity)])
  END
]]
