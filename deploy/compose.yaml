# One replica on PostgreSQL, published on this machine's loopback only. See docs/deploy.md.
name: unseen

x-unseen: &unseen
  build:
    context: ..
    dockerfile: deploy/Dockerfile
  environment:
    UNSEEN_DB: postgresql://unseen@postgres/unseen
    # Kept out of the URL, where some characters would need escaping.
    PGPASSWORD: ${POSTGRES_PASSWORD:?set POSTGRES_PASSWORD}
    UNSEEN_HTTP_NAMES: ${UNSEEN_HTTP_NAMES:-unseen}
  read_only: true
  tmpfs: [/tmp]
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]

services:
  postgres:
    image: postgres:15-bookworm
    restart: unless-stopped
    environment:
      POSTGRES_USER: unseen
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?set POSTGRES_PASSWORD}
    volumes: ["postgres:/var/lib/postgresql/data"]
    healthcheck:
      # Over TCP: the server that sets up a new volume listens only on its socket, and then stops.
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, unseen]
      interval: 2s
      retries: 30

  migrate:
    <<: *unseen
    command: [serve, --migrate-only]
    depends_on:
      postgres: {condition: service_healthy}

  unseen:
    <<: *unseen
    restart: unless-stopped
    stop_grace_period: 45s
    ports: ["127.0.0.1:50051:50051", "127.0.0.1:8080:8080", "127.0.0.1:9090:9090"]
    depends_on:
      migrate: {condition: service_completed_successfully}

volumes:
  postgres:
