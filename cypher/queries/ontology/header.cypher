MATCH (version:Semkin {handle: 'version/' + $version})
USING INDEX version:Semkin(handle)
RETURN [version.facts, COLLECT {
  MATCH (word:Semkin:Inflection {version: $version})
  USING SCAN word:Inflection
  RETURN word.form + '\t' + word.base + '\t' + word.part_of_speech
  ORDER BY word.number
}] AS row
