import { execFile } from "node:child_process";
import { join } from "node:path";
import { promisify } from "node:util";
import { expect, onTestFinished, test } from "vitest";
import { benchwright, PROJECT, scratchFolder } from "../support/cli.ts";
import { FILES, HARNESS_TOKEN, serve } from "../support/evaluator.ts";

const run = async (program: string, args: string[], options = {}) =>
  (await promisify(execFile)(program, args, options)).stdout;

async function served(flags: string[] = [], folder = scratchFolder(FILES)) {
  const evaluator = await serve(["slider.yaml", ...flags], { folder });
  onTestFinished(() => evaluator.stop());
  return { ...evaluator, address: new URL(evaluator.url).host };
}

test("a stock grpcio client completes an official session", async () => {
  const { address } = await served();
  const stubs = scratchFolder();
  await run(
    "python",
    [
      "-m",
      "grpc_tools.protoc",
      "-Iproto",
      `--python_out=${stubs}`,
      `--grpc_python_out=${stubs}`,
      "ale/v1/ale_env.proto",
    ],
    { cwd: PROJECT },
  );
  const env = { ...process.env, PYTHONPATH: stubs, no_grpc_proxy: "127.0.0.1" };
  const printed = await run("python", [join(PROJECT, "e2e/evaluator/session.py"), address, HARNESS_TOKEN], { env });
  expect(JSON.parse(printed)).toEqual({ starts: 4, score: 0.75, stranger: "UNAUTHENTICATED" });
});

test("grpcurl completes an official session from reflection alone", async () => {
  const { address } = await served();
  async function call(method: string, request: object, token = HARNESS_TOKEN) {
    const flags = ["-plaintext", "-H", `authorization: Bearer ${token}`, "-d", JSON.stringify(request)];
    return JSON.parse(await run("grpcurl", [...flags, address, method]));
  }
  expect(await run("grpcurl", ["-plaintext", address, "list"])).toContain(
    "ale.v1.AleEnv\nale.v1.Evaluator\nale.v1.Proposals\n",
  );
  expect(await run("grpcurl", ["-plaintext", address, "describe", "ale.v1.AleEnv.Step"])).toContain("StepRequest");
  expect(await call("grpc.health.v1.Health/Check", { service: "ale.v1.AleEnv" }, "")).toEqual({ status: "SERVING" });

  const { envId, agentToken } = await call("ale.v1.AleEnv/CreateEnv", {
    official: true,
    n_episodes: 2,
    target: 1,
    env_config: {},
  });
  const { sessionId } = await call("ale.v1.AleEnv/StartEvalSession", { envId }, agentToken);
  for (const force of [10, 0]) {
    expect((await call("ale.v1.AleEnv/Reset", { envId, seed: 3 }, agentToken)).seedIgnored).toBe(true);
    await call(
      "ale.v1.AleEnv/Step",
      { envId, action: { shape: [20, 1], values: new Array(20).fill(force) } },
      agentToken,
    );
  }
  expect(await call("ale.v1.AleEnv/GetEvalResult", { sessionId })).toMatchObject({
    state: "EVAL_STATE_DONE",
    result: { score: 0.5 },
  });
});

test("with TLS, gRPC and HTTP/1.1 share the port", async () => {
  const folder = scratchFolder(FILES);
  const certificate =
    "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -keyout key.pem -out cert.pem -days 1";
  await run("openssl", [...certificate.split(" "), "-subj", "/CN=test", "-addext", "subjectAltName=IP:127.0.0.1"], {
    cwd: folder,
  });
  const { url, address } = await served(["--tls-cert", "cert.pem", "--tls-key", "key.pem"], folder);
  expect(url).toMatch(/^https:/);
  expect(
    await run("grpcurl", ["-cacert", "cert.pem", address, "grpc.health.v1.Health/Check"], { cwd: folder }),
  ).toContain("SERVING");
  const env = { BENCHWRIGHT_TOKEN: HARNESS_TOKEN, NODE_EXTRA_CA_CERTS: join(folder, "cert.pem") };
  expect((await benchwright(["token", "list", "--evaluator", url], { env })).stdout).toContain("harness");
});
