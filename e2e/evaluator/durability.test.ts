import { execFileSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as delay } from "node:timers/promises";
import Sqlite from "libsql";
import { expect, onTestFinished, test } from "vitest";
import { createRng } from "../../src/math/rng.ts";
import { EvalState } from "../../src/wire/gen/ale/v1/ale_env_pb.ts";
import { watchAttempt } from "../../src/wire/submission.ts";
import { benchwright, scratchFolder } from "../support/cli.ts";
import {
  encodeFiles,
  FILES,
  PUSH,
  playEpisode,
  runBatch,
  type Served,
  script,
  serve,
  startSession,
  statusOf,
  task,
  until,
} from "../support/evaluator.ts";
import { forThisTest } from "../support/for-this-test.ts";

/** One data folder, served again and again. */
function lives() {
  const folder = scratchFolder(FILES);
  let latest: Served | undefined;
  onTestFinished(() => latest?.stop("SIGKILL"));
  return async () => (latest = await serve(["slider.yaml", "--workers", "1"], { folder }));
}

function processes() {
  const lines = execFileSync("ps", ["-A", "-o", "pid=,ppid=,stat="], { encoding: "utf8" }).trim().split("\n");
  const living = lines.map((line) => line.trim().split(/\s+/)).filter(([, , state]) => !state.startsWith("Z"));
  return living.map(([pid, parent]) => ({ pid: Number(pid), parent: Number(parent) }));
}

const childrenOf = (evaluator: number) => processes().flatMap(({ pid, parent }) => (parent === evaluator ? [pid] : []));

test("a batch killed at 20 random moments ends as an uninterrupted one does", async () => {
  const start = lives();
  const subject = task({ nEpisodes: 150 });
  const policy = script("export function act(_, c) { for (let i = 0; i < 5000; i++); return [7 * c.random()]; }");
  const rng = createRng(20);
  let evaluator = await start();
  const read = (attemptId) => evaluator.harness.getAttempt({ attemptId, withEpisodes: true });
  const whole = await read((await runBatch(evaluator.harness, subject, policy)).id);

  const ids = [(await evaluator.harness.submit({ subject, policy })).attempt.id];
  const progress = async () => (await evaluator.harness.getAttempt({ attemptId: ids.at(-1) })).attempt;
  const doneAtKill = new Set();
  for (let kills = 0; kills < 20; kills++) {
    // Some fall while it loads or practises, the others among its hidden episodes.
    const before = await progress();
    if (kills > 0 && rng.random() < 0.6)
      await until(async () => (await progress()).episodesDone > Math.min(before.episodesDone, 149), 2);
    await delay(rng.uniform(0, 30));
    if ((await progress()).finishedAt) ids.push((await evaluator.harness.submit({ subject, policy })).attempt.id);
    const { episodesDone } = await progress();
    doneAtKill.add(episodesDone);
    await evaluator.stop("SIGKILL");
    evaluator = await start();
    expect((await progress()).episodesDone).toBeGreaterThanOrEqual(episodesDone);
  }

  expect(doneAtKill.size).toBeGreaterThan(1);
  expect(whole.attempt.result.metrics.success_rate).toSatisfy((rate) => rate > 0 && rate < 1);
  expect(new Set(whole.episodes.map(({ stateHash }) => stateHash)).size).toBe(150);
  const digest = ({ result }) => JSON.parse(result.receiptJson).actions_digest;
  for (const id of ids) {
    const resumed = await watchAttempt(evaluator.harness, id);
    expect(resumed.result.metrics).toEqual(whole.attempt.result.metrics);
    expect((await read(id)).episodes).toEqual(whole.episodes);
    expect(digest(resumed)).toBe(digest(whole.attempt));
  }
}, 900_000);

test.each([
  ["SIGKILL", null],
  ["SIGTERM", 0],
])("after %s a session has ended with a reason at no cost, and all else is as it was", async (signal, status) => {
  const start = lives();
  const first = await start();
  const { token } = await first.harness.createToken({ name: "ada" });
  const files = encodeFiles(FILES);
  await first.harness.publishBenchmark({ benchmark: { entry: "far.yaml", files } });
  await first.harness.createChallenge({ challenge: { name: "once", quota: 1, task: task({}).value } });
  const subject = { case: "challenge", value: "once" };
  const session = await startSession(first.as(token), subject);
  await playEpisode(first.as(token), session.envId, 10);
  const unused = await first.harness.createEnv({ benchmark: "far", official: true, nEpisodes: 1 });
  const key = await first.as().getSigningKey({});
  const batch = await first.harness.submit({ subject: task({ nEpisodes: 50 }), policy: script(PUSH) });
  const simulators = childrenOf(first.pid);
  expect(simulators).not.toEqual([]);
  expect(await first.stop(signal)).toBe(status);
  await until(() => !processes().some(({ pid }) => simulators.includes(pid)));
  for (const line of first.output().trim().split("\n"))
    expect(line).toMatch(/^(\{"level".*\}|The evaluator is ready.*)$/);

  const second = await start();
  const ada = second.as(token);
  const { attempt } = await ada.getAttempt({ attemptId: session.sessionId });
  expect(attempt).toMatchObject({
    state: EvalState.FAILED,
    charged: false,
    episodesDone: 1,
    reason: expect.stringContaining("stopped"),
  });
  await expect(ada.reset({ envId: session.envId })).rejects.toThrow("costs no quota");
  expect(await statusOf(startSession(ada, subject))).toBe("OK");
  expect(await statusOf(second.as(unused.agentToken).startEvalSession({ envId: unused.envId }))).toBe("OK");
  expect(await second.as().getSigningKey({})).toEqual(key);
  expect((await watchAttempt(second.harness, batch.attempt.id)).result.nEpisodes).toBe(50);
  expect((await ada.listBenchmarks({})).benchmarks.map(({ name }) => name)).toEqual(["slider", "far"]);
});

/** Changes the database of an evaluator that has stopped. */
function rewrite({ folder }: Served, sql: string) {
  const database = new Sqlite(join(folder, "data/evaluator.db"));
  database.exec(sql);
  database.close();
}

test("a session that lacks only its receipt gets the same result after a restart", async () => {
  const start = lives();
  const first = await start();
  const { envId, sessionId, attempt } = await startSession(first.harness, task({ target: 1 }));
  for (const force of [10, 0]) await playEpisode(first.harness, envId, force);
  const contentOf = ({ result }) => ({ ...JSON.parse(result.receiptJson), time: 0, signature: 0 });
  const whole = contentOf(await attempt());
  await first.stop("SIGKILL");
  rewrite(first, "UPDATE attempts SET state = 'running', receipt = NULL, finished_at = NULL");

  const after = await watchAttempt((await start()).harness, sessionId);
  expect([after.state, after.charged, whole.score]).toEqual([EvalState.DONE, true, 0.5]);
  expect(contentOf(after)).toEqual(whole);
});

test("restarts count against the batches that run, and not against one that waits behind them", async () => {
  const folder = scratchFolder({
    "stuck.js": `import { EnvAdapter } from "benchwright";
export class Stuck extends EnvAdapter {
  runBatchEval() { return new Promise((resolve) => setTimeout(resolve, 600_000)); }
}`,
  });
  const start = () => forThisTest(serve(["--adapter", "stuck.js:Stuck"], { folder }));
  const first = await start();
  // One more than may run at a time.
  for (let batch = 0; batch < 5; batch++)
    await first.harness.submit({ subject: task({ benchmark: "Stuck" }), policy: script(PUSH) });
  await first.stop("SIGKILL");
  rewrite(first, "UPDATE attempts SET restarts = 49");
  await (await start()).stop("SIGKILL");

  const { attempts } = await (await start()).harness.listAttempts({});
  expect(attempts.map(({ state }) => state === EvalState.FAILED)).toEqual([false, true, true, true, true]);
});

test("a simulator that is killed fails its session at no cost, and the evaluator goes on", async () => {
  const { harness, pid } = await lives()();
  const { envId, attempt } = await startSession(harness, task({}));
  for (const child of childrenOf(pid)) process.kill(child, "SIGKILL");
  expect(await statusOf(harness.reset({ envId }))).toBe("Aborted");
  expect(await attempt()).toMatchObject({ state: EvalState.FAILED, charged: false });
  expect((await playEpisode(harness, (await harness.createEnv({})).envId, 10)).end.terminated).toBe(true);
});

test("adapters that the stopping signal reaches too lose no batch, and count as no failure", async () => {
  const folder = scratchFolder({
    "slow.ts": `import { existsSync, writeFileSync } from "node:fs";
import { EnvAdapter, EvalResult } from "benchwright";
const stall = (file) => existsSync(file) || new Promise(() => writeFileSync(file, String(process.pid)));
export class Slow extends EnvAdapter {
  observationSpace = { x: { shape: [1] } };
  actionSpace = { shape: [1] };
  maxSteps = 1;
  reset() { return stall("session.pid"); }
  step() {}
  episodeSuccess() {}
  metrics() {}
  async runBatchEval() {
    await stall("batch.pid");
    return new EvalResult({ metrics: { success_rate: 1 } });
  }
}`,
  });
  async function start() {
    const started = await serve(["--adapter", "slow.ts:Slow", "--limit", "failed_attempts=1"], { folder });
    onTestFinished(() => started.stop("SIGKILL"));
    return started;
  }
  const pidIn = (file) => existsSync(join(folder, file)) && Number(readFileSync(join(folder, file), "utf8"));
  const first = await start();
  const subject = task({ benchmark: "Slow" });
  await first.harness.createChallenge({ challenge: { name: "once", quota: 1, task: subject.value } });
  const batch = await first.harness.submit({ subject, policy: script(PUSH) });
  const session = await startSession(first.harness, { case: "challenge", value: "once" });
  // This call keeps the evaluator draining.
  const inFlight = first.harness.reset(session).catch(String);
  await until(() => pidIn("batch.pid") && pidIn("session.pid"));

  const stopped = first.stop();
  const isServing = () =>
    fetch(`${first.url}/healthz`).then(
      ({ ok }) => ok,
      () => false,
    );
  await until(async () => !(await isServing()), 5);
  // A Python adapter, or a simulator that any adapter started, dies of a service manager's signal.
  for (const pid of [pidIn("batch.pid"), pidIn("session.pid")]) {
    if (childrenOf(first.pid).includes(pid)) process.kill(pid, "SIGKILL");
    await until(() => !childrenOf(first.pid).includes(pid), 5);
  }
  expect(await stopped).toBe(0);

  const { harness } = await start();
  expect((await watchAttempt(harness, batch.attempt.id)).state).toBe(EvalState.DONE);
  expect(await statusOf(startSession(harness, { case: "challenge", value: "once" }))).toBe("OK");
  expect(await inFlight).toContain("The evaluator stopped during the session");
});

test("a second evaluator is kept out of a data folder and off a port", async () => {
  const { folder, url } = await lives()();
  const refusal = async (...flags) =>
    (await benchwright(["serve", "--json", "--log-level", "silent", ...flags])).json().code;
  expect(await refusal("--port", "0", "--data", join(folder, "data"))).toBe("data-in-use");
  expect(await refusal("--port", new URL(url).port)).toBe("port-in-use");
});
