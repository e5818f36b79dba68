MATCH (dataset:Semkin {handle: 'dataset/' + $name})
USING INDEX dataset:Semkin(handle)
SET dataset.touched = datetime()
WITH dataset
OPTIONAL MATCH (version:Semkin {handle: 'version/' + dataset.version})
USING INDEX version:Semkin(handle)
SET version.state = 'retired'
DETACH DELETE dataset
