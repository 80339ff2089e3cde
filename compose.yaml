# Set STEPMARK_URL and POSTGRES_PASSWORD in .env, and put docs/deploy/nginx.conf in front of ports 8001 and 8002.
x-stepmark: &stepmark
  build: .
  init: true
  restart: unless-stopped
  stop_grace_period: 35s
  env_file: .env
  environment:
    STEPMARK_URL: ${STEPMARK_URL:?The address that people use}
    DATABASE_URL: postgres://stepmark:${POSTGRES_PASSWORD:?Letters and digits}@postgres/stepmark
    REDIS_URL: redis://redis/0
    # Only the host's own proxy can reach the published ports.
    FORWARDED_ALLOW_IPS: "*"
  volumes: ["data:/data"]
  depends_on:
    postgres: { condition: service_healthy }
    redis: { condition: service_started }

services:
  web:
    <<: *stepmark
    deploy: { replicas: 2 }
    ports: ["127.0.0.1:8001-8002:8000"]
    healthcheck:
      test: ["CMD", "python", "-c", "import urllib.request as r; r.urlopen('http://127.0.0.1:8000/healthz')"]
      start_period: 60s
  worker:
    <<: *stepmark
    command: worker
  postgres:
    image: postgres:17
    restart: unless-stopped
    environment:
      POSTGRES_USER: stepmark
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?Letters and digits}
    volumes: ["database:/var/lib/postgresql/data"]
    healthcheck:
      test: ["CMD", "pg_isready", "--host=127.0.0.1", "--username=stepmark"]
      interval: 2s
      retries: 30
  redis:
    image: redis:7
    restart: unless-stopped
    command: ["redis-server", "--save", ""]

volumes:
  data:
  database:
