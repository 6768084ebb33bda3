import { once } from "node:events";
import { Worker } from "node:worker_threads";
import { expect, onTestFinished, test, vi } from "vitest";
import { openBundle } from "../../catalog/open.ts";
import { cameraEnv } from "../../env/testing/staged-env.ts";
import { EnvHost } from "./env-host.ts";
import type { Steps } from "./hosted.ts";

// For an env whose costly term counts how often it is computed.
vi.mock("../../catalog/open.ts");

async function hosted() {
  const { env, compute } = await cameraEnv();
  vi.mocked(openBundle).mockResolvedValue({ select: () => ({ scenarios: [{ createEnv: async () => env }] }) });
  const host = new EnvHost();
  const { id, spec } = await host.open({ key: "cart", bundle: { entry: "", files: new Map() } }, {}, 0);
  host.reset(id, 0n, {});
  return { host, id, spec, compute };
}

test("a chunk computes a costly term only at its end, however it is sliced", async () => {
  const { host, id, compute } = await hosted();
  let steps: Steps;
  for (let left = 6; left > 0; left -= steps.rewards.length) {
    expect(compute).toHaveBeenCalledOnce();
    steps = structuredClone(host.step(id, Array(Math.min(left, 2)).fill([1]), left));
  }
  expect(steps.observation.image).toStrictEqual(new Uint8Array(12).fill(6));
  expect(compute).toHaveBeenCalledTimes(2);
});

test("where the physics breaks, a costly term stays as it was last seen", async () => {
  const { host, id } = await hosted();
  host.step(id, [[1]], 3);
  const { observation, fault } = structuredClone(host.step(id, [[1e12]], 2));
  expect(fault.code).toBe("diverged");
  expect(observation.image).toStrictEqual(new Uint8Array(12));
  expect(observation.qpos[0]).toBeGreaterThan(0);
});

test("a uint8 term crosses to a worker and back with its shape, after the env has moved on", async () => {
  const { host, id, spec } = await hosted();
  const { observation } = host.step(id, [[2]], 1);
  host.step(id, [[2]], 1);
  const echo = 'const { parentPort, workerData } = require("node:worker_threads"); parentPort.postMessage(workerData);';
  const worker = new Worker(echo, { eval: true, workerData: { spec, observation } });
  onTestFinished(() => worker.terminate());
  const [crossed] = await once(worker, "message");
  expect(crossed.spec.observationSpaces[0]).toMatchObject({ dtype: "uint8", shape: [2, 2, 3], low: [0], high: [255] });
  expect(crossed.observation.image).toStrictEqual(new Uint8Array(12).fill(2));
});
