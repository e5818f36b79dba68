// Encloses every read. A version retires before its sweep begins, so if it has not retired once
// the rows are collected, none is missing. Nor has any changed, if it has had no further edit.
CALL () {
  /* inner query */
}
WITH collect(row) AS rows
OPTIONAL MATCH (version:Semkin {handle: 'version/' + $version})
USING INDEX version:Semkin(handle)
RETURN rows,
  coalesce(version.state <> 'retired' AND coalesce(version.edits, 0) = $edits, false) AS is_whole
