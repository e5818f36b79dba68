MATCH (dataset:Semkin {handle: 'dataset/' + $dataset})
USING INDEX dataset:Semkin(handle)
MATCH (version:Semkin {handle: 'version/' + $version})
USING INDEX version:Semkin(handle)
SET dataset.edits = $edits, dataset.summary = $summary, version.edits = $edits, version.facts = $facts
