// Each retired version, and the one that has replaced it if it was ever published.
MATCH (version:Semkin:Version {state: 'retired'})
USING INDEX version:Semkin(handle)
WHERE version.handle STARTS WITH 'version/'
OPTIONAL MATCH (dataset:Semkin {handle: 'dataset/' + version.dataset})
USING INDEX dataset:Semkin(handle)
WHERE version.facts IS NOT NULL
RETURN version.version, version.dataset, dataset.version
