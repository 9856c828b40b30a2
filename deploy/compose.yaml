# Several workers on one machine, with PostgreSQL and Redis. It listens on loopback, for nginx.conf on the host.
name: gemini-playground

services:
  playground:
    build:
      context: ..
      dockerfile: deploy/Dockerfile
    command: [serve, --host, 0.0.0.0, --workers, "${WORKERS:-2}"]
    environment:
      DATABASE_URL: postgresql://playground:${POSTGRES_PASSWORD:?set it to the output of openssl rand -hex 24}@postgres/playground
      REDIS_URL: redis://redis:6379/0
      PLAYGROUND_PUBLIC_URL: ${PLAYGROUND_PUBLIC_URL:?set it to the address that users open}
      # The host's nginx arrives from the gateway of the network below.
      PLAYGROUND_TRUSTED_PROXIES: 172.29.84.1
      GEMINI_API_KEY: ${GEMINI_API_KEY:-}
    ports: ["127.0.0.1:8000:8000"]
    volumes: [data:/data]
    depends_on:
      postgres: { condition: service_healthy }
      redis: { condition: service_healthy }
    init: true
    restart: unless-stopped
    # Running replies are saved as it stops.
    stop_grace_period: 30s

  postgres:
    image: postgres:17
    environment:
      POSTGRES_USER: playground
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD}
    volumes: [postgres:/var/lib/postgresql/data]
    healthcheck:
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, playground]
      interval: 5s
    restart: unless-stopped

  redis:
    image: redis:7
    command: [redis-server, --save, "", --maxmemory, 512mb, --maxmemory-policy, volatile-lru]
    healthcheck:
      test: [CMD, redis-cli, ping]
      interval: 5s
    restart: unless-stopped

networks:
  default:
    ipam:
      config: [{ subnet: 172.29.84.0/24, gateway: 172.29.84.1 }]

volumes:
  data:
  postgres:
