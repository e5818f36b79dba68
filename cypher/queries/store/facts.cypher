MATCH (version:Semkin {handle: 'version/' + $version})
USING INDEX version:Semkin(handle)
RETURN [version.facts] AS row
