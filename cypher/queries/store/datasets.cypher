MATCH (dataset:Semkin:Dataset)
USING INDEX dataset:Semkin(handle)
WHERE dataset.handle STARTS WITH 'dataset/'
RETURN dataset.name AS name, dataset.kind,
  dataset.version + coalesce('.' + toString(dataset.edits), ''), dataset.format, dataset.summary
ORDER BY name
