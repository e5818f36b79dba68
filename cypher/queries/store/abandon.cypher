MATCH (version:Semkin {handle: 'version/' + $version})
USING INDEX version:Semkin(handle)
SET version.touched = datetime()
WITH version WHERE version.state = 'loading'
SET version.state = 'retired'
