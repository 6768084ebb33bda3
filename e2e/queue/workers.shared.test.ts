import { cpSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, beforeEach, expect, test } from "vitest";
import { version } from "../../package.json";
import { sourceDigest } from "../../scripts/source-digest.js";
import { packFiles } from "../../src/evaluator/store/packed-files.ts";
import { textFiles } from "../../src/files/file-source.ts";
import { ENGINE } from "../../src/physics/engine/engine-version.ts";
import { SLIDER_SPEC } from "../../src/runs/testing/slider.ts";
import { EvalState } from "../../src/wire/gen/ale/v1/ale_env_pb.ts";
import { watchAttempt } from "../../src/wire/submission.ts";
import { benchwright, PROJECT, SHARED, scratchFolder } from "../support/cli.ts";
import { FILES, PUSH, runBatch, script, serve, task, until } from "../support/evaluator.ts";
import { forThisTest } from "../support/for-this-test.ts";
import { ENDLESS_BATCH } from "../support/harm.ts";
import { REDIS_PASSWORD, startRedis, startWorker } from "../support/queue.ts";

const EXTRA_FILES = {
  "endless.yaml": SLIDER_SPEC.replace("name: slider", "name: endless").replace("max_steps: 20", "max_steps: 100000"),
  "counter.ts": `import { EnvAdapter, EvalResult } from "benchwright";
export class Counter extends EnvAdapter {
  runBatchEval() {
    return new EvalResult({ metrics: { success_rate: this.envConfig._eval_seeds.length / 8 } });
  }
}`,
};
/** With it an episode of `endless` takes many minutes, and is never far enough behind for the watchdog. */
const DAWDLE = script("export function act() { for (let i = 0; i < 200000; i++); return [0]; }");

let redis: Awaited<ReturnType<typeof startRedis>>;
beforeAll(async () => {
  redis = await startRedis();
});
beforeEach(async () => {
  await redis.client.flushall();
});
afterAll(() => redis.stop());

async function serveQueue(args: string[], folder = scratchFolder({ ...FILES, ...EXTRA_FILES })) {
  const evaluator = await forThisTest(serve([...args, "--queue", redis.url], { folder }));
  async function submit(subject, policy) {
    const attemptId = (await evaluator.harness.submit({ subject, policy })).attempt.id;
    return {
      now: async () => (await evaluator.harness.getAttempt({ attemptId })).attempt,
      end: () => watchAttempt(evaluator.harness, attemptId),
      cancel: () => evaluator.harness.cancelAttempt({ attemptId }),
    };
  }
  return { ...evaluator, submit };
}

/** The command line of a release that has `other` wherever this one has `text`. */
function buildWith(text: string, other: string) {
  const folder = scratchFolder({ "package.json": '{"type": "module"}' });
  cpSync(join(PROJECT, "dist/node"), folder, { recursive: true });
  symlinkSync(join(PROJECT, "node_modules"), join(folder, "node_modules"));
  for (const file of readdirSync(folder).filter((name) => name.endsWith(".js")))
    writeFileSync(join(folder, file), readFileSync(join(folder, file), "utf8").replaceAll(text, other));
  return join(folder, "cli.js");
}

test("with no worker a batch says so and then fails at no cost, while an adapter's runs in the evaluator", async () => {
  const folder = scratchFolder({ ...FILES, ...EXTRA_FILES, "task.yaml": "{benchmark: slider, n_episodes: 2}" });
  const args = ["slider.yaml", "--adapter", "counter.ts:Counter", "--limit", "queue_seconds=4"];
  const evaluator = await serveQueue(args, folder);
  const [{ status, stderr }, adapted] = await Promise.all([
    evaluator.cli(["submit", "task.yaml", "--policy", "zero"]),
    runBatch(evaluator.harness, task({ benchmark: "Counter" }), script(PUSH)),
  ]);
  expect(adapted.result.metrics.success_rate).toBe(0.25);
  expect(status).toBe(1);
  expect(stderr).toContain("Waiting for a worker. No worker is connected.\n");
  expect(stderr).toContain("The batch waited 4 s for a worker. No worker is connected.");
  await until(async () => (await redis.jobs("wait")).length === 0);
  expect(await evaluator.stop()).toBe(0);
});

test("a small batch passes a large one, and a cancelled batch frees its worker", async () => {
  const env = { BENCHWRIGHT_QUEUE_PASSWORD: REDIS_PASSWORD };
  const [evaluator, worker] = await Promise.all([
    serveQueue(["slider.yaml", "endless.yaml"]),
    forThisTest(startWorker(`redis://127.0.0.1:${redis.port}`, { env })),
  ]);
  const large = await evaluator.submit(task({ nEpisodes: 10_000 }), script(PUSH));
  await until(async () => (await large.now()).episodesDone > 0);
  expect((await runBatch(evaluator.harness, task({ nEpisodes: 20 }), { builtin: "zero" })).state).toBe(EvalState.DONE);
  expect((await large.now()).episodesDone).toBeLessThan(5000);
  await large.cancel();
  // The worker's log has the order of play. From the small batch's first episode to its last, they took turns.
  const runs = [...worker.output().matchAll(/"run":"([^"]+)".*"msg":"episode"/g)].map(([, run]) => run);
  const small = runs.find((run) => run !== runs[0]);
  expect(runs.lastIndexOf(small) - runs.indexOf(small)).toSatisfy((span) => span > 20 && span < 60);

  const endless = await evaluator.submit(task({ benchmark: "endless" }), DAWDLE);
  await until(async () => (await redis.jobs("active")).some(({ data }) => data?.includes('"hidden":false')));
  await endless.cancel();
  expect((await runBatch(evaluator.harness, task({}), script(PUSH))).state).toBe(EvalState.DONE);
  expect(await worker.stop("SIGTERM")).toBe(0);
});

test("a short batch passes another submitter's endless episodes, which hold the only thread", async () => {
  const evaluator = await serveQueue(["slider.yaml"]);
  await forThisTest(startWorker(redis.url));
  const [ada, bob] = [await evaluator.submitter("ada"), await evaluator.submitter("bob")];
  for (let batch = 0; batch < 2; batch++) await ada.submit(ENDLESS_BATCH);
  await until(async () => (await redis.jobs("active")).length === 1 && (await redis.jobs("wait")).length === 1);
  expect((await runBatch(bob, task({ nEpisodes: 5 }), script(PUSH))).result.metrics.success_rate).toBe(1);
});

test("two evaluators share a worker, and each gets its own episodes", async () => {
  // Both call their benchmark slider, but nothing reaches the second's goal.
  const unreachable = { ...FILES, "slider.yaml": SLIDER_SPEC.replace("[rail, 0.2]", "[rail, 50]") };
  const evaluators = await Promise.all(
    [FILES, unreachable].map((files) => serveQueue(["slider.yaml"], scratchFolder(files))),
  );
  const batches = await Promise.all(evaluators.map(({ submit }) => submit(task({ nEpisodes: 20 }), script(PUSH))));
  await until(async () => (await redis.jobs("wait")).length === 2);
  await forThisTest(startWorker(redis.url));
  const ended = await Promise.all(batches.map(({ end }) => end()));
  expect(ended.map(({ result }) => [result.nEpisodes, result.metrics.success_rate])).toEqual([
    [20, 1],
    [20, 0],
  ]);

  await evaluators[0].stop("SIGKILL");
  expect((await runBatch(evaluators[1].harness, task({}), script(PUSH))).state).toBe(EvalState.DONE);
});

test("an episode that 10 workers died with fails its batch at no cost", async () => {
  const batch = await (await serveQueue(["slider.yaml"])).submit(task({}), script(PUSH));
  await until(async () => (await redis.jobs("wait")).length > 0);
  await redis.setStalls(10);
  await forThisTest(startWorker(redis.url));
  expect(await batch.end()).toMatchObject({
    state: EvalState.FAILED,
    charged: false,
    reason: "10 workers were lost with the same episode.",
  });
});

test("a worker checks what it fetches, and keeps to the evaluator's limit", async () => {
  const evaluator = await serveQueue(["slider.yaml", "endless.yaml", "--limit", "episode_seconds=8"]);
  const batch = await evaluator.submit(task({}), script(PUSH));
  await until(async () => (await redis.jobs("wait")).length > 0);
  const files = textFiles({ "policy.js": "export const act = () => [0];" });
  const idle = Buffer.from(packFiles({ kind: "script", entry: "policy.js", files }));
  for (const key of await redis.client.keys("benchwright:files:*"))
    if ((await redis.client.get(key)).includes(PUSH)) await redis.client.set(key, idle);
  const worker = await forThisTest(startWorker(redis.url));
  expect((await batch.end()).result.metrics.success_rate).toBe(1);
  expect(worker.output()).toContain("do not match their digest");

  expect(await runBatch(evaluator.harness, task({ benchmark: "endless" }), DAWDLE)).toMatchObject({
    state: EvalState.FAILED,
    charged: false,
    reason: "An episode took over 8 s.",
  });
});

test("a worker of another release or engine takes nothing, whichever starts first", async () => {
  const early = await forThisTest(startWorker(redis.url, { cli: buildWith(`"${version}"`, '"0.0.1"') }));
  const evaluator = await serveQueue(["slider.yaml"]);
  const batch = await evaluator.submit(task({}), script(PUSH));
  expect(await early.exited).toBe(1);
  expect(early.output()).toContain(
    `runs benchwright@${version}+rules.2+${ENGINE}, and this worker benchwright@0.0.1+rules.2+${ENGINE}`,
  );
  const late = startWorker(redis.url, { cli: buildWith(ENGINE, "@mujoco/mujoco@3.0.0") });
  await expect(forThisTest(late)).rejects.toThrow(`this worker benchwright@${version}+rules.2+@mujoco/mujoco@3.0.0`);
  expect(await batch.now()).toMatchObject({ state: EvalState.QUEUED, episodesDone: 0 });
});

test("a worker of another build of the release leaves a study to those of its own", async () => {
  const other = await forThisTest(startWorker(redis.url, { cli: buildWith(sourceDigest(PROJECT), "another build") }));
  const cwd = scratchFolder({
    ...FILES,
    "study.yaml": "{ benchmarks: [slider.yaml], policies: { idle: zero }, n_episodes: 2 }",
  });
  const study = benchwright(["study", "study.yaml", "--out", "out", "--queue", redis.url, "--json"], { cwd });
  await until(() => other.output().includes("built from other sources") || other.episodes() > 0);
  const own = await forThisTest(startWorker(redis.url));
  expect((await study).json()).toMatchObject({ played: 2 });
  await until(() => own.episodes() + other.episodes() >= 2);
  expect(other.episodes()).toBe(0);
});

test("a worker that lacks an asset pack leaves the batch to others, until the pack is installed", async () => {
  const install = (home) =>
    benchwright(["assets", "add", "robosuite", "--from", join(SHARED, "libero/robosuite.zip")], {
      env: { BENCHWRIGHT_HOME: home },
    });
  const folder = scratchFolder();
  await install(folder);
  const [evaluator, bare] = await Promise.all([
    serveQueue(["robosuite/Lift"], folder),
    forThisTest(startWorker(redis.url)),
  ]);
  const subject = task({ benchmark: "robosuite/Lift", envConfig: { max_steps: 80 } });
  const batch = await evaluator.submit(subject, { builtin: "reference" });
  await until(async () => /No worker can run.*benchwright assets add robosuite/.test((await batch.now()).reason));
  expect(bare.output()).toContain("benchwright assets add robosuite");

  const stocked = await forThisTest(startWorker(redis.url, { env: { BENCHWRIGHT_HOME: folder } }));
  const { result } = await batch.end();
  expect([result.metrics.success_rate, result.faults, bare.episodes()]).toEqual([1, {}, 0]);

  await stocked.stop("SIGTERM");
  const again = await evaluator.submit(subject, { builtin: "reference" });
  await until(async () => /No worker can run/.test((await again.now()).reason));
  await install(bare.home);
  expect((await again.end()).result.metrics).toEqual(result.metrics);
});

test("a wrong address, password or database ends either command with a message that shows no password", async () => {
  const place = `127.0.0.1:${redis.port}`;
  const cases = [
    ["worker", `redis://:hunter2@${place}`, "WRONGPASS"],
    ["serve", `redis://${place}`, "NOAUTH"],
    ["worker", `${redis.url}/99`, "out of range"],
    ["serve", `redis://:hunter2/x@${place}`, "--queue takes"],
  ];
  for (const [command, url, cause] of cases) {
    const { status, stdout, stderr } = await benchwright([command, "--queue", url]);
    expect([status, stdout]).toEqual([1, ""]);
    expect(stderr).toMatch(new RegExp(`^error: .*${cause}.*\n$`));
    expect(stderr).not.toMatch(new RegExp(`hunter2|${REDIS_PASSWORD}`));
  }
});

test("while Redis stays away, a batch fails at no cost and both commands still stop", async () => {
  const own = await forThisTest(startRedis());
  const [evaluator, worker] = await Promise.all([
    forThisTest(serve(["slider.yaml", "--queue", own.url, "--limit", "queue_seconds=3"])),
    forThisTest(startWorker(own.url)),
  ]);
  const subject = task({ nEpisodes: 10_000 });
  const attemptId = (await evaluator.harness.submit({ subject, policy: script(PUSH) })).attempt.id;
  await until(async () => (await evaluator.harness.getAttempt({ attemptId })).attempt.episodesDone > 0);
  await own.kill();
  const [attempt, stopped, late] = await Promise.all([
    watchAttempt(evaluator.harness, attemptId),
    worker.stop("SIGTERM"),
    benchwright(["worker", "--queue", own.url, "--json"]),
  ]);
  expect(attempt).toMatchObject({
    state: EvalState.FAILED,
    charged: false,
    reason: "The batch waited 3 s for a worker. The queue does not work.",
  });
  expect([stopped, await evaluator.stop()]).toEqual([0, 0]);
  expect(late.json()).toMatchObject({ code: "queue-unreachable", message: expect.stringContaining("ECONNREFUSED") });
});

test("BullMQ and its client are loaded only with --queue", async () => {
  const probe = "process.on('exit', () => console.error(Object.keys(require.cache).join()));";
  const folder = scratchFolder({ ...FILES, "probe.cjs": probe });
  async function loadsThem(...flags: string[]) {
    const evaluator = await serve(["slider.yaml", ...flags], {
      folder,
      env: { NODE_OPTIONS: "--require ./probe.cjs" },
    });
    await evaluator.stop();
    return /node_modules\/(bullmq|ioredis)/.test(evaluator.output());
  }
  expect([await loadsThem(), await loadsThem("--queue", redis.url)]).toEqual([false, true]);
});
