# Adds ClickHouse to compose.yaml. In this folder of a clone, after the line that that file asks for:
#
#   echo "CLICKHOUSE_PASSWORD=$(openssl rand -hex 24)" >>.env
#   echo COMPOSE_FILE=compose.yaml:compose.clickhouse.yaml >>.env
#   docker compose up -d
services:
  dogear:
    environment:
      # Hex digits need no percent-encoding.
      DOGEAR_CLICKHOUSE_URL: http://dogear:${CLICKHOUSE_PASSWORD:?set it in deploy/.env}@clickhouse:8123/dogear
    depends_on:
      clickhouse:
        condition: service_healthy

  clickhouse:
    image: clickhouse/clickhouse-server:26.3
    environment:
      CLICKHOUSE_USER: dogear
      CLICKHOUSE_PASSWORD: ${CLICKHOUSE_PASSWORD:?set it in deploy/.env}
    volumes:
      - clickhouse:/var/lib/clickhouse
      - ./clickhouse.xml:/etc/clickhouse-server/config.d/dogear.xml:ro
    ulimits:
      nofile: 262144
    healthcheck:
      # By name, since the temporary server of a first start listens only on loopback.
      test: [CMD, wget, --quiet, --spider, "http://clickhouse:8123/ping"]
      interval: 5s
      start_period: 2m
    stop_grace_period: 1m
    restart: unless-stopped

volumes:
  clickhouse:
