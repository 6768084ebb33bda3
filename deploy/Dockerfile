# The benchwright command, built from this checkout. The context is the repository's root.
FROM node:20.20.2-bookworm-slim AS build
WORKDIR /opt/benchwright
COPY . .
RUN npm ci --ignore-scripts --no-audit --no-fund
RUN npm run build:node
RUN npm prune --omit=dev --ignore-scripts --no-audit --no-fund

FROM node:20.20.2-bookworm-slim
COPY --from=build /opt/benchwright /opt/benchwright
RUN install -d -o 10001 -g 10001 /data /packs
USER 10001:10001
ENV BENCHWRIGHT_HOME=/packs
ENTRYPOINT ["node", "/opt/benchwright/dist/node/cli.js"]
