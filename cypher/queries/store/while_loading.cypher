// Encloses every write of a load. Touching the version locks it, so it cannot retire meanwhile.
MATCH (version:Semkin {handle: 'version/' + $version})
USING INDEX version:Semkin(handle)
SET version.touched = datetime()
WITH version WHERE version.state = 'loading'
CALL () {
  CALL () {
    /* inner query */
  }
  RETURN collect(made) AS made
}
RETURN made
