UNWIND $rows AS row
CREATE (node:Semkin:$($label) {dataset: $dataset, version: $version})
SET node += row
RETURN elementId(node) AS made
