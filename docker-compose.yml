# Served mode. Copy .env.example to .env first; docs/hosting.md has the rest.
name: groupvote

x-groupvote: &groupvote
  build: .
  init: true
  restart: unless-stopped
  env_file: .env
  environment:
    GROUPVOTE_DATA_DIR: /data
    GROUPVOTE_URL: ${GROUPVOTE_URL:-http://localhost:8000}
    DATABASE_URL: postgres://groupvote@postgres/groupvote
    # Apart from the address, so that it may hold any character.
    PGPASSWORD: &password ${POSTGRES_PASSWORD:?Set POSTGRES_PASSWORD in .env}
    REDIS_URL: redis://redis:6379/0
    EMAIL_URL: ${EMAIL_URL:-smtp://mailpit:1025}
  volumes:
    - data:/data # The secret key, which all three must share.
  depends_on:
    postgres:
      condition: service_healthy
    redis:
      condition: service_healthy

services:
  web:
    <<: *groupvote
    ports:
      - ${GROUPVOTE_PUBLISH:-8000}:8000

  worker:
    <<: *groupvote
    command: [groupvote, worker]
    stop_grace_period: 1m
    healthcheck:
      test: celery --app groupvote.celery inspect ping --timeout 10 --destination celery@$$HOSTNAME
      interval: 1m
      timeout: 30s
      start_period: 1m

  beat:
    <<: *groupvote
    command: [groupvote, beat]
    healthcheck:
      # Without beat, periodic jobs are left waiting, and this fails.
      test: [CMD, groupvote, health]
      interval: 1m
      timeout: 30s
      start_period: 1m

  postgres:
    image: postgres:17-alpine
    restart: unless-stopped
    environment:
      POSTGRES_USER: groupvote
      POSTGRES_PASSWORD: *password
    volumes:
      - postgres:/var/lib/postgresql/data
    healthcheck:
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, groupvote]
      interval: 5s
      start_period: 1m

  redis:
    image: redis:7-alpine
    restart: unless-stopped
    command: [redis-server, --appendonly, "yes"]
    volumes:
      - redis:/data
    healthcheck:
      test: [CMD, redis-cli, ping]
      interval: 5s

  # Catches mail until EMAIL_URL is set. It shows everyone's links, so it stays on loopback.
  mailpit:
    image: axllent/mailpit:v1.27
    restart: unless-stopped
    ports:
      - 127.0.0.1:8025:8025

volumes:
  data:
  postgres:
  redis:
