# Neo4j and the Semkin service, on loopback. `make up` writes the secrets to .env and starts both.
# For Neo4j alone, put NEO4J_PASSWORD=... in .env and run `docker compose up neo4j`.
name: semkin

x-semkin: &semkin
  build: .
  environment:
    SEMKIN_STORE: bolt://neo4j:7687
    NEO4J_PASSWORD: ${NEO4J_PASSWORD:?Run make up, or set a password of 8 characters or more}
    # The service refuses to start without a token.
    SEMKIN_TOKEN: ${SEMKIN_TOKEN:-}
    SEMKIN_BROWSER: http://localhost:7474/browser/?dbms=bolt://localhost:7687
  volumes:
    - semkin-cache:/data
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]

services:
  neo4j:
    image: neo4j:5.26.30-community
    environment:
      NEO4J_AUTH: neo4j/${NEO4J_PASSWORD:?Run make up, or set a password of 8 characters or more}
      NEO4J_server_memory_heap_max__size: 2g
      NEO4J_server_memory_pagecache_size: 1g
      NEO4J_db_tx__log_rotation_retention__policy: 512M size
      NEO4J_dbms_usage__report_enabled: "false"
      NEO4J_client_allow__telemetry: "false"
    ports:
      - 127.0.0.1:7474:7474
      - 127.0.0.1:7687:7687
    volumes:
      - neo4j-data:/data
    healthcheck:
      test: [CMD, wget, --quiet, --output-document=/dev/null, "http://127.0.0.1:7474"]
      interval: 5s
      start_period: 2m
    restart: unless-stopped
    stop_grace_period: 1m

  # Loads WordNet and the corpus of its definitions, unless they are there, and exits.
  load:
    <<: *semkin
    command:
      - sh
      - -c
      - >-
        semkin info definitions > /dev/null 2>&1 ||
        semkin load corpus --from-ontology wordnet --name definitions
    healthcheck:
      disable: true
    depends_on:
      neo4j:
        condition: service_healthy

  api:
    <<: *semkin
    ports:
      - 127.0.0.1:8000:8000
    depends_on:
      load:
        condition: service_completed_successfully
    restart: unless-stopped

volumes:
  neo4j-data:
  semkin-cache:
