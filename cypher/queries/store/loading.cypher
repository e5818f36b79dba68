// Loads that are dead unless they hold a transaction open. Another user's transactions may be
// hidden from this one, so their loads must also have written nothing for an hour.
MATCH (version:Semkin:Version {state: 'loading'})
USING INDEX version:Semkin(handle)
WHERE version.handle STARTS WITH 'version/'
  AND (version.user = $user OR version.touched < datetime() - duration({hours: 1}))
RETURN version.version
