# The service, with Valkey for the proxy's records. docs/deployment.md says how to start it.
services:
  pii-sidecar:
    build: .
    image: pii-sidecar:0.1.0
    ports: ["127.0.0.1:3000:3000"]
    environment:
      PII_UPSTREAMS: ${PII_UPSTREAMS:-openai=https://api.openai.com,anthropic=https://api.anthropic.com}
      PII_VAULT_KEYS: ${PII_VAULT_KEYS:?put a key into .env, as docs/deployment.md shows}
      PII_STORE_URL: redis://valkey:6379
    read_only: true
    cap_drop: [ALL]
    restart: unless-stopped
    stop_grace_period: 705s # for open streams
    depends_on:
      valkey: { condition: service_healthy }

  valkey: # it has no port outside, and holds only what is encrypted
    image: valkey/valkey:8.1-alpine
    command: [valkey-server, --maxmemory, 256mb, --maxmemory-policy, volatile-ttl]
    volumes: ["records:/data"]
    restart: unless-stopped
    healthcheck:
      test: [CMD, valkey-cli, ping]
      interval: 2s

volumes:
  records:
