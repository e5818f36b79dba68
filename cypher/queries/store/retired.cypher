MATCH (version:Semkin:Version {state: 'retired'})
USING INDEX version:Semkin(handle)
WHERE version.handle STARTS WITH 'version/'
RETURN version.version
