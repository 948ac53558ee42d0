# See docs/operations.md. The two passwords come from .env, and have no default.
name: stampwise

x-settings: &settings
  STAMPWISE_DATABASE_URL: postgresql://stampwise:${POSTGRES_PASSWORD:?put one in .env}@postgres/stampwise
  STAMPWISE_BROKER_URL: redis://:${REDIS_PASSWORD:?put one in .env}@redis:6379/0
  STAMPWISE_LOG_FORMAT: json

x-service: &service
  restart: unless-stopped
  security_opt: ["no-new-privileges:true"]
  logging:
    driver: local

x-stampwise: &stampwise
  <<: *service
  build:
    context: .
    dockerfile: ops/Dockerfile
  env_file:
    - path: stampwise.env
      required: false
  environment: *settings
  init: true
  read_only: true
  cap_drop: [ALL]
  volumes:
    - home:/var/lib/stampwise
    - /tmp # on disk, since uploads pass through it
  stop_grace_period: 70s
  depends_on:
    migrate:
      condition: service_completed_successfully
    redis:
      condition: service_healthy

x-timing: &timing
  interval: 30s
  timeout: 20s
  start_period: 60s

services:
  postgres:
    <<: *service
    image: postgres:18
    command:
      - postgres
      - --max_connections=300
      # Statements and error details quote holders' data.
      - --log_min_error_statement=panic
      - --log_error_verbosity=terse
    environment:
      POSTGRES_USER: stampwise
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?put one in .env}
    shm_size: 256mb
    volumes:
      - postgres:/var/lib/postgresql
    stop_grace_period: 70s
    healthcheck:
      <<: *timing
      # Over TCP, since the server that creates the database answers on its socket too early.
      test: [CMD, pg_isready, --host=127.0.0.1, --username=stampwise]

  redis:
    <<: *service
    image: valkey/valkey:9
    user: valkey
    # The password stays out of the list of processes. Redis holds only work in flight, so it saves nothing.
    command:
      - sh
      - -c
      - |
        exec valkey-server - <<END
        requirepass $$REDISCLI_AUTH
        save ""
        END
    environment:
      REDISCLI_AUTH: ${REDIS_PASSWORD:?put one in .env}
    read_only: true
    cap_drop: [ALL]
    healthcheck:
      <<: *timing
      test: [CMD, valkey-cli, -e, ping]

  migrate:
    <<: *stampwise
    command: [stampwise, migrate]
    restart: "no"
    depends_on:
      postgres:
        condition: service_healthy

  web:
    <<: *stampwise
    command: [stampwise, serve, --only, web]
    environment:
      <<: *settings
      STAMPWISE_HOST: 0.0.0.0
      STAMPWISE_PORT: 8000
      STAMPWISE_TRUSTED_HOSTS: ${WEB_HOSTS:-localhost},127.0.0.1
    ports:
      - 127.0.0.1:8000:8000
    healthcheck:
      <<: *timing
      test:
        - CMD
        - python
        - -c
        - |
          import http.client, os, sys
          web = http.client.HTTPConnection("127.0.0.1", int(os.environ["STAMPWISE_PORT"]))
          web.request("GET", "/healthz")
          sys.exit(web.getresponse().status != 200)

  dispatcher:
    <<: *stampwise
    command: [stampwise, serve, --only, dispatcher]
    healthcheck:
      <<: *timing
      test: [CMD, stampwise, status, --check, dispatcher]

  worker:
    <<: *stampwise
    command: [stampwise, worker]
    environment:
      <<: *settings
      STAMPWISE_WORKERS: 1 # so --scale worker=N uses N cores
    healthcheck:
      <<: *timing
      test: [CMD, stampwise, status, --check, worker]

volumes:
  home:
  postgres:
