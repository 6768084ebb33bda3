import { setTimeout as delay } from "node:timers/promises";
import { expect, onTestFinished, test } from "vitest";
import { EvalState } from "../../src/wire/gen/ale/v1/ale_env_pb.ts";
import { watchAttempt } from "../../src/wire/submission.ts";
import { scratchFolder } from "../support/cli.ts";
import { FILES, runBatch, script, serve, task, until } from "../support/evaluator.ts";
import { REDIS_PASSWORD, startRedis, startWorker } from "../support/queue.ts";

const EPISODES = 1000;
/** A hidden seed has 128 bits, and so nearly always 38 or 39 digits. */
const SEED = /\b\d{30,39}\b/;

/** It sometimes succeeds, sometimes hits the stop and sometimes throws. Its loop makes the batch outlast a poll. */
const POLICY = script(`let force;
export function reset(context) {
  for (let i = 0; i < 50000; i++);
  force = 2 * context.random();
}
export function act(_, { step }) {
  if (force < 0.1 && step === 5) throw new Error("too weak");
  return [force];
}`);

test("1,000 episodes give the local pool's result while the evaluator, Redis and a worker are killed", async () => {
  const running = [];
  onTestFinished(() => Promise.all(running.map((each) => each.stop("SIGKILL"))));
  async function kept(starting) {
    const started = await starting;
    running.push(started);
    return started;
  }
  // One data folder, so that both batches have the same hidden seeds.
  const folder = scratchFolder(FILES);
  const subject = task({ benchmark: "guarded", nEpisodes: EPISODES, target: 0.9, envConfig: { goal: 0.34 } });

  let evaluator = await kept(serve(["guarded.yaml"], { folder }));
  const read = (attemptId) => evaluator.harness.getAttempt({ attemptId, withEpisodes: true });
  const local = await read((await runBatch(evaluator.harness, subject, POLICY)).id);
  await evaluator.stop();

  const redis = await kept(startRedis());
  const start = () => kept(serve(["guarded.yaml", "--queue", redis.url, "--log-level", "debug"], { folder }));
  evaluator = await start();
  const workers = await Promise.all([1, 2, 3].map(() => kept(startWorker(redis.url))));
  const { id } = (await evaluator.harness.submit({ subject, policy: POLICY })).attempt;
  const progress = async () => (await evaluator.harness.getAttempt({ attemptId: id })).attempt;
  async function playOn(episodes: number) {
    const goal = (await progress()).episodesDone + episodes;
    await until(async () => {
      const { episodesDone, finishedAt, reason } = await progress();
      expect(finishedAt, reason).toBeFalsy();
      return episodesDone >= goal;
    }, 20);
  }
  /** It is read after each blow, so the blow fell before the end. */
  const expectUnfinished = async () => expect((await progress()).episodesDone).toBeLessThan(EPISODES);

  await playOn(100);
  await evaluator.stop("SIGKILL");
  evaluator = await start();
  await expectUnfinished();

  await playOn(100);
  await redis.client.set("witness", "of the old data");
  await redis.kill();
  await until(async () => /The queue does not work/.test((await progress()).reason));
  await expectUnfinished();
  await redis.restart();
  expect(await redis.client.get("witness")).toBeNull();

  await playOn(100);
  expect(await evaluator.gauge("benchwright_queue_resent")).toBeGreaterThan(0);
  const [victim, ...survivors] = workers;
  let held: Record<string, string>;
  // It is frozen first, to be sure that it dies with an episode in hand.
  await until(async () => {
    victim.signal("SIGSTOP");
    await delay(20);
    held = (await redis.jobs("active")).find(({ pb }) => pb === victim.id());
    return held ?? !victim.signal("SIGCONT");
  }, 10);
  await victim.stop("SIGKILL");
  await expectUnfinished();

  await watchAttempt(evaluator.harness, id);
  const queued = await read(id);
  for (const worker of workers) expect(worker.episodes()).toBeGreaterThan(0);
  await until(() => survivors.some((worker) => worker.output().includes("taking over an episode of a lost worker")));

  const { metrics, faults } = local.attempt.result;
  for (const rate of [metrics.success_rate, metrics.collision_rate]) expect(rate > 0 && rate < 1).toBe(true);
  expect(faults["policy-error"]).toBeGreaterThan(0);
  expect(new Set(local.episodes.map(({ stateHash }) => stateHash)).size).toBe(EPISODES);
  expect(queued.attempt.state).toBe(EvalState.DONE);
  expect(queued.episodes).toEqual(local.episodes);
  // The receipt has the metrics, their intervals, the faults, the score and the digest of every action.
  const signed = ({ attempt }) => ({ ...JSON.parse(attempt.result.receiptJson), attempt: 0, time: 0, signature: 0 });
  expect(signed(queued)).toEqual(signed(local));

  const logs = running.flatMap((each) => each.output?.() ?? []).join("\n");
  expect(held.data).toMatch(SEED);
  expect(logs).not.toMatch(SEED);
  expect(logs).not.toContain(REDIS_PASSWORD);
  for (const line of logs.split("\n")) expect(line).toMatch(/^(\{"level".*\}|The \w+ is ready.*|)$/);
});
