UNWIND $nodes AS id
MATCH (node) WHERE elementId(node) = id
RETURN id, [property IN $properties | node[property]], node.text, node.concepts
