import { VENDOR } from "./vendor.ts";

const NODE_IMAGE = "node:20.20.2-bookworm-slim";
const PYTHON_IMAGE = "python:3.11.7-slim-bookworm";

const NODE_STAGE = `FROM ${NODE_IMAGE}
COPY --from=benchwright /opt/benchwright /opt/benchwright
WORKDIR /evaluator`;

const PYTHON_STAGE = `FROM ${PYTHON_IMAGE}
COPY --from=benchwright /usr/local/bin/node /usr/local/bin/node
COPY --from=benchwright /opt/benchwright /opt/benchwright
WORKDIR /evaluator
COPY requirements.txt requirements.txt
RUN python3 -m pip install --no-cache-dir /opt/benchwright/src/python -r requirements.txt`;

/** `served` is what follows `benchwright serve`. */
export function dockerfile(served: readonly string[], hasPython: boolean): string {
  const places = ["--host", "0.0.0.0", "--data", "/data", "--submissions", "/submission"];
  const entrypoint = ["node", "/opt/benchwright/dist/node/cli.js", "serve", ...served, ...places];
  return `# Only the build needs a network. The container runs offline.
FROM ${NODE_IMAGE} AS benchwright
COPY ${VENDOR} /opt/benchwright
WORKDIR /opt/benchwright
RUN npm ci --ignore-scripts --no-audit --no-fund

${hasPython ? PYTHON_STAGE : NODE_STAGE}
COPY . .
RUN install -d -o 10001 -g 10001 /data /submission
USER 10001:10001
ENV BENCHWRIGHT_HOME=/data
# /data keeps the results, the hidden seeds and the signing key. Agents share only /submission.
VOLUME /data /submission
EXPOSE 50051
ENTRYPOINT [${entrypoint.map((word) => JSON.stringify(word)).join(", ")}]
`;
}
