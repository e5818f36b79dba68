// The datasets
// Each name points at its current version. Every node carries its version, so each query starts
// from a dataset, and ignores a load that is under way.
MATCH (dataset:Semkin:Dataset)
RETURN dataset.name AS name, dataset.kind AS kind, dataset.summary AS summary
ORDER BY name
