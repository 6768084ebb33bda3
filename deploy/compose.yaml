# One evaluator, its queue and its workers. docs/scaling.md explains it.
name: benchwright

x-benchwright: &benchwright
  build: { context: .., dockerfile: deploy/Dockerfile }
  init: true
  restart: unless-stopped
  depends_on: [redis]

services:
  redis:
    image: redis:7.4-bookworm
    # Jobs hold hidden seeds and can all be sent again, so nothing goes to disk.
    command: [redis-server, --save, "", --requirepass, "${BENCHWRIGHT_QUEUE_PASSWORD:?}"]
    restart: unless-stopped
    networks: [queue]

  evaluator:
    <<: *benchwright
    command: [serve, --host, 0.0.0.0, --data, /data, --queue, "redis://redis"]
    environment:
      BENCHWRIGHT_HARNESS_TOKEN: ${BENCHWRIGHT_HARNESS_TOKEN:?}
      BENCHWRIGHT_QUEUE_PASSWORD: ${BENCHWRIGHT_QUEUE_PASSWORD:?}
    ports: ["127.0.0.1:50051:50051"]
    volumes: ["data:/data", "packs:/packs"]
    networks: [default, queue]

  worker:
    <<: *benchwright
    command: [worker, --queue, "redis://redis", --workers, "2"]
    environment:
      BENCHWRIGHT_QUEUE_PASSWORD: ${BENCHWRIGHT_QUEUE_PASSWORD:?}
    volumes: ["packs:/packs:ro"]
    networks: [queue]
    deploy: { replicas: 2 }

networks:
  # With no way in or out.
  queue: { internal: true }

volumes:
  data:
  packs:
