# The service, its database and a broker for its gauges. See docs/deploying.md for what goes in .env.
services:
  monitor: &monitor
    build: .
    restart: unless-stopped
    depends_on:
      postgres: {condition: service_healthy}
      mosquitto: {condition: service_healthy}
    environment:
      MONITOR_DATABASE_URL: postgresql://monitor@postgres/monitor
      PGPASSWORD: ${POSTGRES_PASSWORD:?set it in .env}
      MONITOR_MQTT_URL: mqtt://monitor:${MQTT_PASSWORD:?set it in .env}@mosquitto:1883
      MONITOR_SMTP_URL: ${SMTP_URL:-}
      MONITOR_BASE_URL: ${DOMAIN:+https://${DOMAIN}}
      MONITOR_BACKUP_FOLDER: /backups
      # Docker's own networks. Only they and this machine can reach the port.
      MONITOR_TRUSTED_PROXIES: 10.0.0.0/8 172.16.0.0/12 192.168.0.0/16
    ports: ["127.0.0.1:8000:8000"]
    volumes: ["home:/data", "backups:/backups"]
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]
    stop_grace_period: 40s
    healthcheck:
      test: [CMD, python, -c, "import urllib.request; urllib.request.urlopen('http://127.0.0.1:8000/healthz')"]
      interval: 30s
      start_period: 60s

  worker:
    <<: *monitor
    profiles: [workers]
    command: [monitor, worker, --health-file, /tmp/alive]
    depends_on:
      monitor: {condition: service_healthy}  # It makes the database, or upgrades it.
    ports: []
    healthcheck:
      test: [CMD-SHELL, "find /tmp/alive -mmin -1 | grep -q alive"]
      interval: 30s
      start_period: 60s

  postgres:
    image: postgres:17
    restart: unless-stopped
    environment:
      POSTGRES_USER: monitor
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?set it in .env}
    volumes: ["database:/var/lib/postgresql/data"]
    healthcheck:
      # Over TCP, since the server that first sets it up listens only on a socket.
      test: [CMD, pg_isready, --host=127.0.0.1, --username=monitor]
      interval: 10s

  mosquitto:
    image: eclipse-mosquitto:2.0.22  # 2.1 deprecates the password and access files that are used here.
    restart: unless-stopped
    environment:
      MQTT_PASSWORD: ${MQTT_PASSWORD:?set it in .env}
    command:
      - sh
      - -c
      - >-
        touch /mosquitto/data/passwords && chmod 600 /mosquitto/data/passwords
        && mosquitto_passwd -b /mosquitto/data/passwords monitor "$$MQTT_PASSWORD"
        && chown -R mosquitto /mosquitto/data
        && exec mosquitto -c /mosquitto/config/mosquitto.conf
    ports: ["1883:1883", "8883:8883"]
    volumes:
      - ./config/mosquitto.conf:/mosquitto/config/mosquitto.conf:ro
      - ./config/mosquitto.acl:/mosquitto/config/mosquitto.acl:ro
      # - ./certs:/mosquitto/config/certs:ro
      - broker:/mosquitto/data
    healthcheck:
      test: [CMD-SHELL, 'mosquitto_sub -u monitor -P "$$MQTT_PASSWORD" -t monitor/health -E']
      interval: 30s

  proxy:
    profiles: [tls]
    image: caddy:2
    restart: unless-stopped
    environment:
      DOMAIN: ${DOMAIN:-}
      SERVICE: monitor:8000
    ports: ["80:80", "443:443"]
    volumes: ["./config/Caddyfile:/etc/caddy/Caddyfile:ro", "certificates:/data"]
    healthcheck:
      test: [CMD, nc, -z, 127.0.0.1, "443"]
      interval: 30s

volumes:
  home:
  backups:
  database:
  broker:
  certificates:
