import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { afterAll, expect, it, onTestFinished, vi } from "vitest";
import { textFiles } from "../src/files/file-source.ts";
import { linearModel } from "../src/policy/testing/onnx-model.ts";
import { runPractice } from "../src/rollout/practice.ts";
import { openSlider } from "../src/rollout/testing/slider.ts";
import { createThreadPool } from "../src/rollout/thread-pool.node.ts";
import { PROJECT } from "./support/cli.ts";

const workerFile = join(PROJECT, "dist/node/episode-worker.js");
const pool = createThreadPool({ size: 2, workerFile });
afterAll(() => pool.close());

const { bundle } = await openSlider();
const setupOf = (source) => ({
  bundle,
  envConfig: {},
  policy: { kind: "script", entry: "p.js", files: textFiles({ "p.js": source }) },
});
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
      ["m.onnx", linearModel([[-500], [0]])],
      ...textFiles({ "m.onnx.yaml": "{observation: [qpos, qvel], action_scale: 0, action_offset: 10}" }),
    ]),
  };
  expect((await pool.run({ bundle, envConfig: {}, policy }, job)).outcome.success).toBe(true);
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
  const running = single.run(stalling, job);
  while (vi.getTimerCount() === 0) await sleep(20);
  vi.advanceTimersByTime(30_000);
  expect((await running).outcome).toMatchObject({
    steps: 0,
    success: false,
    state_hash: expect.stringMatching(/^\w{64}$/),
    fault: { code: "policy-timeout" },
  });
  expect(await single.run(stalling, { ...job, episode: 1 })).toEqual(before);
});
