MERGE (version:Semkin {handle: 'version/' + $version})
ON CREATE SET version:Version, version.dataset = $dataset, version.version = $version,
  version.state = 'loading', version.user = $user, version.touched = datetime()
