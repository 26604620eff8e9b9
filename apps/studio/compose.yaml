# Put POSTGRES_PASSWORD (letters and digits), and any of the studio's variables, in a .env beside this file.
services:
  studio:
    build:
      context: ../..
      dockerfile: apps/studio/Dockerfile
    init: true
    restart: unless-stopped
    stop_grace_period: 40s
    env_file: .env
    environment:
      DATABASE_URL: postgres://studio:${POSTGRES_PASSWORD:?set it in .env}@database/studio
    ports:
      - 127.0.0.1:3001:3001
    volumes:
      - data:/data
    # Bubblewrap needs these to make its namespaces. Without them the bash tool and the app builder are off.
    security_opt:
      - seccomp=unconfined
      - apparmor=unconfined
      - systempaths=unconfined
    mem_limit: 4g
    pids_limit: 4096
    depends_on:
      database:
        condition: service_healthy

  database:
    image: postgres:17
    restart: unless-stopped
    environment:
      POSTGRES_USER: studio
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?set it in .env}
    volumes:
      - database:/var/lib/postgresql/data
    healthcheck:
      test: pg_isready -h 127.0.0.1 -U studio
      interval: 5s

volumes:
  data:
  database:
