MATCH (version:Semkin {handle: 'version/' + $version, state: 'retired'})
USING INDEX version:Semkin(handle)
DETACH DELETE version
