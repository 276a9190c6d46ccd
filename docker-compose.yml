# PostgreSQL, two replicas, and nginx in front on 127.0.0.1:50051. See docs/production.md.
#
#   echo "POSTGRES_PASSWORD=$(openssl rand -hex 16)" > .env
#   docker compose up --build --wait
name: arcspeak

x-replica: &replica
  build:
    context: .
    dockerfile: deploy/Dockerfile
  # --insecure: the replicas' ports are reachable only inside the private network.
  command: [serve, --listen, "0.0.0.0:50051", --insecure, --workers, "${ARCSPEAK_WORKERS:-2}", --metrics, "0.0.0.0:9464"]
  environment:
    ARCSPEAK_STORE: postgresql://arcspeak@postgres/arcspeak
    PGPASSWORD: ${POSTGRES_PASSWORD:?set POSTGRES_PASSWORD, for example in .env}
    ARCSPEAK_TOKEN: ${ARCSPEAK_TOKEN:-}
    ARCSPEAK_READ_TOKEN: ${ARCSPEAK_READ_TOKEN:-}
  healthcheck:
    test: [CMD, python, /opt/arcspeak/healthcheck.py, "127.0.0.1:50051"]
    interval: 10s
    timeout: 5s
    start_period: 20s
  depends_on:
    postgres:
      condition: service_healthy
  networks: [private]
  init: true
  read_only: true
  tmpfs: [/tmp]
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  # Longer than the 30 seconds for which a replica drains.
  stop_grace_period: 40s
  restart: unless-stopped

services:
  postgres:
    image: postgres:17
    command: [postgres, -c, max_connections=300]
    environment:
      POSTGRES_USER: arcspeak
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?set POSTGRES_PASSWORD, for example in .env}
    volumes:
      - store:/var/lib/postgresql/data
    healthcheck:
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, arcspeak]
      interval: 5s
      timeout: 3s
      retries: 12
    networks: [private]
    restart: unless-stopped

  replica-1: *replica
  replica-2: *replica

  nginx:
    image: nginxinc/nginx-unprivileged:1.28-alpine
    environment:
      ARCSPEAK_LISTEN: "50051"
      ARCSPEAK_REPLICA_1: replica-1:50051
      ARCSPEAK_REPLICA_2: replica-2:50051
    volumes:
      - ./deploy/nginx.conf.template:/etc/nginx/templates/default.conf.template:ro
    ports:
      - 127.0.0.1:${ARCSPEAK_PORT:-50051}:50051
    healthcheck:
      test: [CMD, nc, -z, 127.0.0.1, "50051"]
      interval: 10s
      timeout: 3s
    # nginx looks up the replicas' addresses once, so it restarts when they are recreated.
    depends_on:
      replica-1: { condition: service_healthy, restart: true }
      replica-2: { condition: service_healthy, restart: true }
    networks: [private, public]
    restart: unless-stopped

networks:
  private:
    internal: true
  public:

volumes:
  store:
