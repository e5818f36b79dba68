// Hold some names still until this transaction ends, and return where each points.
UNWIND $names AS name
MATCH (dataset:Semkin {handle: 'dataset/' + name})
USING INDEX dataset:Semkin(handle)
SET dataset.touched = datetime()
RETURN name, dataset.version, coalesce(dataset.edits, 0)
