UNWIND ['semkin_handle', 'semkin_number', 'semkin_key'] AS name
CALL db.awaitIndex(name)
RETURN name
