import { spawn } from "node:child_process";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { expect, it, onTestFinished } from "vitest";
import { linearModel } from "../src/policy/testing/onnx-model.ts";
import { SLIDER_FILES } from "../src/runs/testing/slider.ts";
import { HARNESS_TOKEN, startServer } from "./studio/support/server.ts";
import { benchwright, PROJECT, scratchFolder } from "./support/cli.ts";

const cwd = scratchFolder({
  ...SLIDER_FILES,
  "task.yaml": "benchmark: slider.yaml\nn_episodes: 3\n",
  "push.ts": "export function act(o, { step }) { if (step === 5) console.log(o.qpos[0], o.qvel[0]); return [10]; }",
  "push.onnx": linearModel([[0]]),
  "push.onnx.yaml": "{ observation: qpos, action_offset: 10 }",
  "state.yaml": "keys: { observation/state: [qpos, qvel] }",
  "misnamed.yaml": "keys: { state: qpos }",
});
const run = (flags) => benchwright(`run slider.yaml --json ${flags}`.split(" "), { cwd });

/** A real Python server that pushes with a force of 10, in chunks of five. */
async function startPolicyServer() {
  const server = spawn("python", [join(PROJECT, "src/policy/testing/openpi_server.py"), "10", "1"], {
    stdio: ["ignore", "pipe", "inherit"],
  });
  onTestFinished(() => void server.kill());
  const lines = createInterface(server.stdout)[Symbol.asyncIterator]();
  const nextLine = async () => JSON.parse((await lines.next()).value);
  return { server, nextLine, url: `ws://127.0.0.1:${await nextLine()}` };
}

it("completes episodes against a Python server, which reads the observation's exact values", async () => {
  const { url, nextLine } = await startPolicyServer();
  const remote = (await run(`--policy ${url} --policy-config state.yaml --episodes 2`)).json();
  const local = await run("--policy push.ts --episodes 2 --workers 1");
  expect(remote).toMatchObject({
    n_success: 2,
    episodes: local.json().episodes,
    policy: { kind: "openpi", reproducible: false },
  });
  await nextLine();
  const state = local.stderr.split("\n")[0].split(" ").slice(2).map(Number);
  expect(await nextLine()).toEqual({ state, dtype: "<f8", prompt: "Push the puck." });
});

it("shows the server's traceback", async () => {
  const { status, json } = await run(`--policy ${(await startPolicyServer()).url} --policy-config misnamed.yaml`);
  expect(status).toBe(1);
  expect(json()).toMatchObject({
    code: "policy-server-error",
    message: expect.stringMatching(/Traceback[\s\S]*KeyError: 'observation\/state'/),
  });
});

it("fails the run when the server is lost", async () => {
  const { url, server, nextLine } = await startPolicyServer();
  const running = run(`--policy ${url} --episodes 100000`);
  for (let request = 0; request < 10; request++) await nextLine();
  server.kill("SIGKILL");
  const { status, json } = await running;
  expect([status, json()]).toEqual([
    1,
    { status: "error", code: "policy-server-lost", message: expect.stringContaining(url) },
  ]);
});

it("scores a server through an interactive session, and a model as a batch", async () => {
  const evaluator = await startServer(["serve", "--port", "0"]);
  onTestFinished(() => evaluator.stop());
  const submit = (policy) =>
    benchwright(["submit", "task.yaml", "--evaluator", evaluator.origin, "--policy", policy, "--json"], {
      cwd,
      env: { BENCHWRIGHT_TOKEN: HARNESS_TOKEN },
    });
  for (const [policy, mode] of [
    [(await startPolicyServer()).url, "interactive"],
    ["push.onnx", "batch"],
  ]) {
    const { status, json } = await submit(policy);
    expect([status, json()]).toMatchObject([0, { mode, official: true, n_episodes: 3, metrics: { success_rate: 1 } }]);
  }
});
