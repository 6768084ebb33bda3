import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { afterAll, expect, it, onTestFinished, vi } from "vitest";
import { textFiles } from "../src/files/file-source.ts";
import { linearModel } from "../src/policy/testing/onnx-model.ts";
import { createThreadPool } from "../src/runs/pools/thread-pool.node.ts";
import { runPractice } from "../src/runs/practice.ts";
import { setupFor } from "../src/runs/testing/setup.ts";
import { openSlider, SLIDER_SPEC } from "../src/runs/testing/slider.ts";
import { PROJECT } from "./support/cli.ts";
import { spendCpuTime, watchFirstSteps } from "./support/cpu-time.ts";

const workerFile = join(PROJECT, "dist/node/episode-worker.js");
const pool = createThreadPool({ size: 2, workerFile });
afterAll(() => pool.close());

const slider = await openSlider();
const setupOf = (source) => setupFor(slider, { kind: "script", entry: "p.js", files: textFiles({ "p.js": source }) });
const job = { scenario: 0, episode: 0, seed: 1n << 100n, hidden: true };
/** Hours inside one built-in call, in which QuickJS counts no operations. */
const STALL = "Array.prototype.includes.call({ length: 2 ** 50 }, 1);";

it("faults only the episodes in which a script misbehaves, while another run goes on", async () => {
  const unruly = setupOf(`
    let calls = 0;
    const faults = [
      () => { for (;;) {} },
      () => { const kept = []; for (;;) kept.push(new Float64Array(1e6)); },
      () => { throw new Error("no"); },
      () => [NaN],
      () => [1, 2],
    ];
    export function act(_, { episode, step }) {
      if (calls++ !== step) return [-10];
      return episode % 2 === 1 && step === 2 ? faults[(episode - 1) / 2]() : [10];
    }`);
  const [bad, good] = await Promise.all([
    runPractice(pool, unruly, { episodes: 11, seed: 0 }),
    runPractice(pool, setupOf("export const act = () => [10];"), { episodes: 11, seed: 0 }),
  ]);
  const everyOther = ({ result }, odd) => result.episodes.filter(({ episode }) => episode % 2 === odd);
  expect(everyOther(bad, 1).map(({ fault }) => fault.code)).toEqual([
    "policy-timeout",
    "policy-memory",
    "policy-error",
    "bad-action",
    "bad-action",
  ]);
  expect(everyOther(bad, 0)).toEqual(everyOther(good, 0));
  expect(good.result.n_success).toBe(11);
});

it("runs an ONNX model on a hidden seed", async () => {
  const policy = {
    kind: "onnx",
    entry: "m.onnx",
    files: new Map([
      ["m.onnx", linearModel([[-500], [0]], "w.bin")],
      ["w.bin", new Uint8Array(Float32Array.of(-500, 0).buffer)],
      ...textFiles({ "m.onnx.yaml": "{observation: [qpos, qvel], action_scale: 0, action_offset: 10}" }),
    ]),
  };
  expect((await pool.run(setupFor(slider, policy), job)).outcome.success).toBe(true);
});

it("ends a cancelled episode, and goes on", async () => {
  const cancel = new AbortController();
  const running = pool.run(setupOf(`export function act() { ${STALL} }`), job, cancel.signal);
  setTimeout(() => cancel.abort(new Error("enough")), 200);
  await expect(running).rejects.toThrow("enough");
  expect((await pool.run(setupOf("export const act = () => [10];"), job)).outcome.success).toBe(true);
});

it("ends a thread that stalls, and counts the episode as a timeout at its start", async () => {
  const single = createThreadPool({ size: 1, workerFile });
  onTestFinished(() => single.close());
  const stalling = setupOf(`export function act(_, { episode }) { if (episode === 0) ${STALL} return [10]; }`);
  const before = await single.run(stalling, { ...job, episode: 1 });

  vi.useFakeTimers({ toFake: ["setInterval", "clearInterval"] });
  onTestFinished(() => vi.useRealTimers());
  const firstSteps = watchFirstSteps();
  const running = single.run(stalling, job);
  await firstSteps(1);
  // Time in which the thread does not compute is not the policy's.
  vi.advanceTimersByTime(100_000);
  expect(await Promise.race([running, sleep(200, "running")])).toBe("running");
  expect(vi.getTimerCount()).toBe(1);
  spendCpuTime();
  expect((await running).outcome).toMatchObject({
    steps: 0,
    success: false,
    state_hash: expect.stringMatching(/^\w{64}$/),
    fault: { code: "policy-timeout" },
  });
  expect(await single.run(stalling, { ...job, episode: 1 })).toEqual(before);
});

it("keeps apart two runs whose benchmarks differ only in their reference script", async () => {
  const single = createThreadPool({ size: 1, workerFile });
  onTestFinished(() => single.close());
  const succeeds = async (force) => {
    const files = {
      "slider.yaml": `${SLIDER_SPEC}reference_policy: p.js`,
      "p.js": `export const act = () => [${force}];`,
    };
    return (await single.run(setupFor(await openSlider(files), { kind: "reference" }), job)).outcome.success;
  };
  expect([await succeeds(10), await succeeds(-10)]).toEqual([true, false]);
});

it("gives a waiting episode a new thread when the one before it passes its time", async () => {
  const single = createThreadPool({ size: 1, workerFile });
  onTestFinished(() => single.close());
  const endless = { ...setupOf(`export function act() { ${STALL} }`), episodeSeconds: 0.2 };
  const [first, second] = [endless, setupOf("export const act = () => [10];")].map((setup) => single.run(setup, job));
  await expect(first).rejects.toMatchObject({ code: "time-limit" });
  expect((await second).outcome.success).toBe(true);
});
