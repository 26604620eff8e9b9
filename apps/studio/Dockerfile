# From the repository's root: docker build -f apps/studio/Dockerfile .
FROM node:22-bookworm-slim AS node

FROM rust:1.95-bookworm AS build
COPY --from=node /usr/local /usr/local
WORKDIR /src
COPY . .
RUN cargo build --profile dist --locked -p frontagent-studio -p frontagent-mcp-file -p frontagent-mcp-shell -p frontagent-mcp-web

# The bash tool can use whatever is installed here. Chromium is for the builder's QA.
# Node 22's own npm lacks allow-remote, so it would fetch a URL that a dependency names.
FROM node
RUN apt-get update \
 && apt-get install -y --no-install-recommends bubblewrap ca-certificates chromium chromium-driver curl jq python3 \
 && rm -rf /var/lib/apt/lists/* \
 && npm install --global npm@^11.19 \
 && npm cache clean --force \
 && install -d -o node -g node -m 700 /data
COPY --from=build /src/target/dist/frontagent-studio /src/target/dist/mcp-file /src/target/dist/mcp-shell \
     /src/target/dist/mcp-web /usr/local/bin/
USER node
VOLUME /data
EXPOSE 3001
HEALTHCHECK CMD curl --fail --silent "http://127.0.0.1:${PORT:-3001}/healthz"
ENTRYPOINT ["frontagent-studio", "--host", "0.0.0.0", "--data", "/data"]
