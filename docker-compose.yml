# A Neo4j for graphtrans:
#   export NEO4J_PASSWORD=...        8 characters or more, no slash; it only counts for a new volume
#   docker compose up --wait
#   graphtrans neo4j connect bolt://localhost:7687
services:
  neo4j:
    image: neo4j:5.26.30
    restart: unless-stopped
    stop_grace_period: 2m
    ports:
      - "127.0.0.1:7474:7474"
      - "127.0.0.1:7687:7687"
    volumes:
      - neo4j-data:/data
    # The image takes every other NEO4J_ variable for a setting, so NEO4J_PASSWORD itself must not go in.
    environment:
      NEO4J_AUTH: "neo4j/${NEO4J_PASSWORD:?set NEO4J_PASSWORD to 8 characters or more}"
      NEO4J_server_memory_heap_max__size: "${GRAPHTRANS_NEO4J_HEAP:-2G}"
      NEO4J_server_memory_pagecache_size: "${GRAPHTRANS_NEO4J_PAGECACHE:-2G}"
      NEO4J_dbms_usage__report_enabled: "false"
      NEO4J_client_allow__telemetry: "false"
    healthcheck:
      test: ["CMD", "wget", "--quiet", "--output-document=/dev/null", "http://localhost:7474"]
      interval: 5s
      timeout: 5s
      retries: 12
      start_period: 2m

volumes:
  neo4j-data:
