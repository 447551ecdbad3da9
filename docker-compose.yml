# The service and a broker for its gauges. Put MQTT_PASSWORD (letters and digits) and SMTP_URL in .env.
services:
  monitor:
    build: .
    restart: unless-stopped
    depends_on: [mosquitto]
    environment:
      MONITOR_MQTT_URL: mqtt://monitor:${MQTT_PASSWORD:?set it in .env}@mosquitto:1883
      MONITOR_SMTP_URL: ${SMTP_URL:-}
    ports: ["127.0.0.1:8000:8000"]
    volumes: ["home:/data"]
    stop_grace_period: 40s
    healthcheck:
      test: [CMD, python, -c, "import urllib.request; urllib.request.urlopen('http://127.0.0.1:8000/healthz')"]
      interval: 30s

  mosquitto:
    image: eclipse-mosquitto:2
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

volumes:
  home:
  broker:
