# Needs POSTERN_SECRET_KEY and POSTGRES_PASSWORD in .env: see docs/deploying.md.
name: postern

x-postern: &postern
  build: .
  init: true
  restart: unless-stopped
  # A clean stop waits for attempts under way, which may have a minute.
  stop_grace_period: 80s
  read_only: true
  env_file: .env
  environment:
    PORT: 3000
    POSTERN_HOST: 0.0.0.0
    POSTERN_DATA_DIR: /data
    POSTERN_PUBLIC_URL: ${POSTERN_PUBLIC_URL:-http://127.0.0.1:${PORT:-3000}}
    POSTERN_SECRET_KEY: ${POSTERN_SECRET_KEY:?set it in .env}
    DATABASE_URL: postgresql://postern:${POSTGRES_PASSWORD:?set it in .env}@postgres/postern
    REDIS_URL: redis://redis
  volumes:
    - data:/data
  depends_on:
    postgres:
      condition: service_healthy
    redis:
      condition: service_healthy

services:
  web:
    <<: *postern
    command: start --role web
    ports:
      - 127.0.0.1:${PORT:-3000}:3000

  worker:
    <<: *postern
    command: start --role worker
    # A worker has no port. The web role raises an alert when no worker runs.
    healthcheck:
      disable: true

  postgres:
    image: postgres:17-bookworm
    restart: unless-stopped
    shm_size: 256mb
    # Its errors can quote messages and secrets, so they are kept out of its log.
    command: postgres -c log_min_messages=log -c log_min_error_statement=panic -c max_connections=200
    environment:
      POSTGRES_USER: postern
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?set it in .env}
    volumes:
      - postgres:/var/lib/postgresql/data
    healthcheck:
      # Over TCP, because the image's first-run setup answers on the socket and then restarts.
      test: pg_isready --host 127.0.0.1 --username postern
      interval: 2s
      retries: 60

  redis:
    image: redis:7-bookworm
    restart: unless-stopped
    # The queue is rebuilt from PostgreSQL, so Redis saves nothing.
    command: [redis-server, --save, "", --maxmemory-policy, noeviction]
    healthcheck:
      test: redis-cli ping
      interval: 2s
      retries: 30

volumes:
  data:
  postgres:
