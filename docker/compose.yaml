# docker compose -f docker/compose.yaml run --rm rootdex demo
#
# The engines check no credentials, so their ports are published on loopback only. With CORS on and
# no origin allowed, they also refuse what a browser sends for another site.
name: rootdex

x-healthcheck: &healthcheck
  test: ["CMD", "curl", "--fail", "--silent", "http://localhost:9200/_cluster/health?wait_for_status=yellow"]
  interval: 3s
  timeout: 5s
  retries: 60

x-rootdex: &rootdex
  build:
    context: ..
    dockerfile: docker/Dockerfile
  volumes:
    - rootdex:/var/lib/rootdex
    - ${ARTICLES:-.}:/articles:ro

services:
  opensearch:
    image: opensearchproject/opensearch:3.5.0
    environment:
      discovery.type: single-node
      http.cors.enabled: "true"
      DISABLE_INSTALL_DEMO_CONFIG: "true"
      DISABLE_SECURITY_PLUGIN: "true"
      OPENSEARCH_JAVA_OPTS: -Xms2g -Xmx2g
    ports:
      - 127.0.0.1:9200:9200
    volumes:
      - opensearch:/usr/share/opensearch/data
    healthcheck: *healthcheck

  rootdex:
    <<: *rootdex
    environment:
      ROOTDEX_URL: http://opensearch:9200
    depends_on:
      opensearch:
        condition: service_healthy

  elasticsearch:
    profiles: [elasticsearch]
    image: docker.elastic.co/elasticsearch/elasticsearch:${ELASTICSEARCH_VERSION:-9.1.5}
    environment:
      discovery.type: single-node
      http.cors.enabled: "true"
      xpack.security.enabled: "false"
      ES_JAVA_OPTS: -Xms2g -Xmx2g
    ports:
      - 127.0.0.1:9201:9200
    volumes:
      - elasticsearch:/usr/share/elasticsearch/data
    healthcheck: *healthcheck

  rootdex-elasticsearch:
    <<: *rootdex
    profiles: [elasticsearch]
    environment:
      ROOTDEX_URL: http://elasticsearch:9200
    depends_on:
      elasticsearch:
        condition: service_healthy

volumes:
  elasticsearch:
  opensearch:
  rootdex:
