// Encloses each step of a sweep. The lock makes two sweepers take turns.
MATCH (version:Semkin {handle: 'version/' + $version})
USING INDEX version:Semkin(handle)
SET version.touched = datetime()
WITH version WHERE version.state = 'retired'
CALL () {
  /* inner query */
}
RETURN count(done)
