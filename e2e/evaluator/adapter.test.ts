import { once } from "node:events";
import { appendFileSync, existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, expect, onTestFinished, test } from "vitest";
import { WebSocketServer } from "ws";
import { decodeFrame, encodeFrame } from "../../src/policy/openpi/frames.ts";
import { DType, EvalState } from "../../src/wire/gen/ale/v1/ale_env_pb.ts";
import { fromTensor, toTensor } from "../../src/wire/tensor.ts";
import { benchwright, scratchFolder } from "../support/cli.ts";
import {
  encodeFiles,
  HARNESS_TOKEN,
  playEpisode,
  runBatch,
  type Served,
  serve,
  startSession,
  statusOf,
  task,
  until,
} from "../support/evaluator.ts";

const ADAPTERS = `
import { readFileSync, writeSync } from "node:fs";
import { EnvAdapter, EvalResult } from "benchwright";
import { mean } from "./lib/mean.ts";

export class Corridor extends EnvAdapter {
  static envConfigSchema = { trouble: { values: ["none", "throw", "exit", "crash", "hang", "vague"], default: "none", desc: "What step does" } };
  static metricMenu = {
    mean_steps: { direction: "lower", desc: "Steps an episode", worst: 10 },
    mean_reward: { direction: "higher", desc: "Reward an episode" },
  };
  static seedBits = 32;
  static dataFiles = ["maps"];
  observationSpace = { x: { shape: [1] }, image: { shape: [2, 2], dtype: "uint8" } };
  actionSpace = { shape: [], low: 0, high: 1, discrete: true };
  maxSteps = 10;
  private x = 0;
  private seed = 0n;

  reset(seed: bigint) {
    console.log("seed " + seed);
    writeSync(1, "seed " + seed + " from native code");
    this.seed = seed;
    this.x = Number(seed % 1000n) / 1000;
    return { x: this.x, image: [[0, 1], [2, 255]] };
  }
  step([move]: Float64Array) {
    if (this.envConfig.trouble === "throw") throw new Error("bad seed " + this.seed);
    if (this.envConfig.trouble === "exit") process.exit(3);
    if (this.envConfig.trouble === "crash") process.kill(process.pid, "SIGKILL");
    if (this.envConfig.trouble === "hang") console.log("spinning in " + process.pid);
    while (this.envConfig.trouble === "hang");
    this.x += move;
    const arrived = this.x >= 4;
    return { observation: { x: [this.x], image: new Uint8Array(4) }, reward: -1, terminated: arrived, info: { arrived, seed: this.seed } };
  }
  episodeSuccess(info) {
    return this.envConfig.trouble === "vague" ? this.x : info.arrived;
  }
  // It forgets the faults, so that leaving at once would give the fewest steps.
  metrics(episodes) {
    const of = (key) => mean(episodes.map((episode) => Number(episode[key])));
    return new EvalResult({ metrics: { success_rate: of("success"), mean_steps: of("steps"), mean_reward: of("reward") } });
  }
}

export class Grader extends EnvAdapter {
  static metricName = "accuracy";
  static safetyMetrics = { spills: { limit: 1, desc: "Never reported" } };
  runBatchEval(folder: string) {
    const seeds = new Set(this.envConfig._eval_seeds.filter((seed) => seed > 2n ** 64n));
    return new EvalResult({ metrics: { accuracy: Number(readFileSync(folder + "/out/answer.txt", "utf8")), seeds: seeds.size } });
  }
}

export class Errand extends EnvAdapter {
  observationSpace = { x: { shape: [1] } };
  actionSpace = { shape: [1], low: -1, high: 1 };
  clipsActions = false;
  private goal = 0;
  reset(seed: bigint) {
    this.goal = 2 + Number(seed % 1000n);
    this.instruction = "Say " + this.goal;
    this.resetInfo = { goal: this.goal };
    return { x: 0 };
  }
  step([said]: Float64Array) {
    return { observation: { x: 0 }, reward: -said * said, terminated: true, info: { success: said === this.goal } };
  }
  episodeSuccess(info) { return info.success; }
  metrics(episodes) { return new EvalResult({ metrics: { success_rate: mean(episodes.map(({ success }) => Number(success))) } }); }
}

export class Partial extends EnvAdapter {
  reset() {}
}
`;

let evaluator: Served;
beforeAll(async () => {
  const folder = scratchFolder({
    "adapters.ts": ADAPTERS,
    "lib/mean.ts":
      'import sum from "./sum.cjs";\nexport const mean = (values: number[]) => sum(values) / values.length;',
    "lib/sum.cjs": 'const add = require("./add.cjs");\nmodule.exports = (values) => values.reduce(add);',
    "lib/add.cjs": 'module.exports = require("plus");',
    "node_modules/plus/package.json": '{ "version": "1.0.0" }',
    "node_modules/plus/index.js": "module.exports = (a, b) => a + b;",
    "maps/first.txt": "#..#",
    "grade.yaml": "benchmark: Grader\nn_episodes: 3\ntarget: 1\n",
    "walk.yaml": "benchmark: Corridor\nn_episodes: 2\ntarget: 1\n",
    "errand.yaml": "benchmark: Errand\nn_episodes: 3\ntarget: 1\n",
    "obey.js": "export const act = (_, { instruction }) => [Number(instruction.slice(4))];",
    "answers/out/answer.txt": "0.75",
    "walk.js": "export const act = ({ image }) => [image instanceof Uint8Array ? 1 : 0];",
  });
  evaluator = await serve(
    ["Corridor", "Grader", "Errand"].flatMap((name) => ["--adapter", `adapters.ts:${name}`]),
    { folder },
  );
});
afterAll(() => evaluator.stop());

const corridor = (value = {}) => task({ benchmark: "Corridor", ...value });

test("what reset sets reaches practice whole, and of it a session gets only the instruction", async () => {
  const client = evaluator.harness;
  const { envId } = await client.createEnv({ benchmark: "Errand" });
  expect((await client.reset({ envId, seed: 5n })).info).toEqual({ goal: 7, instruction: "Say 7" });
  expect((await client.getSpec({ envId })).instruction).toBe("Say 7");
  await client.closeEnv({ envId });
  const obeyed = await evaluator.cli(["submit", "errand.yaml", "--policy", "obey.js", "--json"]);
  expect(obeyed.json().metrics).toEqual({ success_rate: 1 });

  const session = await startSession(client, task({ benchmark: "Errand" }));
  expect((await client.reset({ envId: session.envId })).info).toEqual({
    instruction: expect.stringMatching(/^Say \d+$/),
  });
  // An action so far out of bounds that its reward overflows costs the episode, and does not void the session.
  const broken = await client.step({ envId: session.envId, action: toTensor([1e200]) });
  expect([broken.truncated, broken.info.fault]).toEqual([true, "bad-action"]);
  await client.closeEnv({ envId: session.envId });
  expect((await session.attempt()).result.faults).toMatchObject({ "bad-action": 1 });
});

test("an adapter's practice env has its dtypes, its info and its choice of actions", async () => {
  const client = evaluator.harness;
  const { envId } = await client.createEnv({ benchmark: "Corridor" });
  const { observation } = await client.reset({ envId, seed: 500n });
  expect([observation.image.dtype, observation.image.shape, [...observation.image.data]]).toEqual([
    DType.UINT8,
    [2, 2],
    [0, 1, 2, 255],
  ]);
  for (const move of [0.5, 2])
    await expect(client.step({ envId, action: toTensor([move]) })).rejects.toThrow("whole number from 0 to 1");
  const step = await client.step({ envId, action: toTensor([1], [], "int64") });
  expect([fromTensor(step.observation.x)[0], step.info]).toEqual([1.5, { arrived: false, seed: "500" }]);
  expect((await playEpisode(client, envId, 0)).end).toMatchObject({ truncated: true, stepsTaken: 10, reward: -10 });
});

test("its session hides the seed that it tells, and leaving improves no metric that it computes", async () => {
  const client = evaluator.harness;
  const { envId, attempt } = await startSession(client, corridor({ envConfig: { metric: "mean_steps" }, target: 3.5 }));
  expect((await playEpisode(client, envId, 1)).end.info).toEqual({});
  await client.reset({ envId });
  await client.closeEnv({ envId });
  const { result } = await attempt();
  expect([result.metrics, result.score]).toEqual([{ success_rate: 0.5, mean_steps: 7 }, 0.5]);
  expect(JSON.parse(result.receiptJson)).toMatchObject({ seed_bits: 32, replayable: false });
  expect(evaluator.output().match(/seed \d+/g) ?? []).toSatisfy((lines) =>
    lines.every((line) => /^seed 50[01]$/.test(line)),
  );
});

test.each([
  ["throw", "adapter-error"],
  ["exit", "simulator-stopped"],
  ["crash", "simulator-stopped"],
  ["vague", "adapter-error"],
])("one that does %s fails its own session, at no cost and with no word of the seed", async (trouble, code) => {
  const { envId, attempt } = await startSession(evaluator.harness, corridor({ envConfig: { trouble } }));
  expect(await statusOf(playEpisode(evaluator.harness, envId, 1))).toBe("Aborted");
  expect(await attempt()).toMatchObject({
    state: EvalState.FAILED,
    charged: false,
    reason: expect.stringContaining(`(${code})`),
  });
  expect(evaluator.output()).not.toContain("bad seed");
});

test("a submitter who breaks the simulator does not get free tries at a challenge without end", async () => {
  const broken = corridor({ envConfig: { trouble: "throw" } }).value;
  await evaluator.harness.createChallenge({ challenge: { name: "once", quota: 1, task: broken } });
  const [ada, subject] = [await evaluator.submitter("ada"), { case: "challenge", value: "once" }];
  for (let tries = 0; tries < 3; tries++) {
    expect(await statusOf(playEpisode(ada, (await startSession(ada, subject)).envId, 1))).toBe("Aborted");
  }
  await expect(ada.submit({ subject })).rejects.toThrow("An error has ended 3 of your attempts");
  expect((await ada.listChallenges({})).challenges[0].attemptsUsed).toBe(0);
});

test("submit plays an interactive-only adapter from here, and verify checks its signature only", async () => {
  expect(await statusOf(evaluator.harness.submit({ subject: corridor(), policy: { builtin: "zero" } }))).toBe(
    "FailedPrecondition",
  );
  const run = await evaluator.cli(["submit", "walk.yaml", "--policy", "walk.js", "--json"]);
  expect(run.json()).toMatchObject({ mode: "interactive", score: 1, metrics: { mean_steps: 4, mean_reward: -4 } });
  writeFileSync(join(evaluator.folder, "result.json"), run.stdout);
  await evaluator.harness.rotateSeeds({ name: "Corridor" });
  expect((await evaluator.cli(["verify", "result.json"])).stdout).toMatch(
    /ok +commitment.*Signature only.*is an adapter/s,
  );
});

test("its image leaves its process and crosses the wire to an openpi server as uint8, with its shape", async () => {
  const server = new WebSocketServer({ host: "127.0.0.1", port: 0 });
  onTestFinished(() => server.close());
  const requests = [];
  server.on("connection", (socket) => {
    socket.send(encodeFrame({}));
    socket.on("message", (frame) => {
      requests.push(decodeFrame(frame));
      socket.send(encodeFrame({ actions: { dtype: "int64", shape: [4, 1], data: new Float64Array(4).fill(1) } }));
    });
  });
  await once(server, "listening");
  const policy = `ws://127.0.0.1:${server.address().port}`;
  expect((await evaluator.cli(["submit", "walk.yaml", "--policy", policy, "--json"])).json().score).toBe(1);
  expect(requests[0]["observation/state"]).toMatchObject({ dtype: "float64", shape: [1] });
  const image = { dtype: "uint8", shape: [2, 2], data: Uint8Array.of(0, 1, 2, 255) };
  expect(requests.map((request) => request["observation/image"])).toStrictEqual([image, image]);
});

test("a batch-only adapter scores a folder on hidden seeds, and a missing safety metric gives 0", async () => {
  const result = (await evaluator.cli(["submit", "grade.yaml", "--policy", "answers", "--json"])).json();
  expect(result).toMatchObject({ metrics: { accuracy: 0.75, seeds: 3 }, safety_factors: { spills: 0 }, score: 0 });
  expect(JSON.stringify(result)).not.toContain("_eval_seeds");
  const subject = task({ benchmark: "Grader" });
  expect(await statusOf(evaluator.harness.submit({ subject }))).toBe("FailedPrecondition");
  await expect(runBatch(evaluator.harness, subject, { files: encodeFiles({ "a/../../b": "" }) })).rejects.toThrow(
    "inside a folder",
  );
});

test("a batch-only adapter passes the conformance rules that apply to it", async () => {
  const args = ["conformance", evaluator.url, "--benchmark", "Grader", "--submission", "answers", "--json"];
  const run = await benchwright(args, { cwd: evaluator.folder, env: { BENCHWRIGHT_TOKEN: HARNESS_TOKEN } });
  expect(run.json()).toMatchObject({ passed: 9, failed: 0 });
});

test.each([
  ["adapters.ts:Partial", "lacks step, episodeSuccess, metrics"],
  ["adapters.ts:Absent", "exports no such class"],
  ["absent.ts:Corridor", "Cannot find the adapter"],
  ["adapters.ts", "FILE:CLASS"],
])("serve explains --adapter %s", async (reference, message) => {
  const run = await benchwright(["serve", "--port", "0", "--adapter", reference], { cwd: evaluator.folder });
  expect([run.status, run.stderr]).toEqual([1, expect.stringContaining(message)]);
});

test.each(["adapters.ts", "lib/mean.ts", "lib/add.cjs", "node_modules/plus/package.json", "maps/first.txt"])(
  "after %s has changed, nothing runs under the old digest",
  async (file) => {
    const path = join(evaluator.folder, file);
    const original = readFileSync(path);
    appendFileSync(path, "\n");
    await expect(evaluator.harness.createEnv({ benchmark: "Corridor" })).rejects.toThrow("has changed");
    writeFileSync(path, original);
  },
);

test("while one hangs the evaluator answers, and it ends with an evaluator that is killed", async () => {
  const client = evaluator.harness;
  const [stuck, sound] = [
    await client.createEnv({ benchmark: "Corridor", envConfig: { trouble: "hang" } }),
    await client.createEnv({ benchmark: "Corridor" }),
  ];
  await client.reset(stuck);
  client.step({ ...stuck, action: toTensor([1]) }).catch(() => {});
  expect((await playEpisode(client, sound.envId, 1)).end.terminated).toBe(true);
  await until(() => evaluator.output().includes("spinning in"));
  const [, pid] = /spinning in (\d+)/.exec(evaluator.output());
  await evaluator.stop("SIGKILL");
  await until(() => !existsSync(`/proc/${pid}/cwd`));
});
