// Point a name at $version if it still points at $replacing, and return where it pointed.
// Each node is touched, which locks it, before it is read.
MATCH (new:Semkin {handle: 'version/' + $version})
USING INDEX new:Semkin(handle)
SET new.touched = datetime()
WITH new WHERE new.state <> 'retired'
MERGE (dataset:Semkin {handle: 'dataset/' + $name})
SET dataset.touched = datetime()
WITH new, dataset, dataset.version AS replaced,
  dataset.version + coalesce('.' + toString(dataset.edits), '') AS found
CALL (new, dataset, replaced, found) {
  WITH * WHERE coalesce(found, '') = coalesce($replacing, '')
  SET new.state = 'current', new.facts = $facts
  SET dataset:Dataset, dataset += {
    name: $name, dataset: $name, kind: $kind, version: $version, format: $format, summary: $summary,
    edits: null
  }
  WITH replaced
  MATCH (old:Semkin {handle: 'version/' + replaced})
  USING INDEX old:Semkin(handle)
  SET old.state = 'retired'
}
CALL (dataset) {
  // The name was dropped during the load, and MERGE must not bring it back.
  WITH * WHERE dataset.version IS NULL
  DELETE dataset
}
RETURN found
