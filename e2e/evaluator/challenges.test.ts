import { readFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as delay } from "node:timers/promises";
import { afterAll, beforeAll, expect, test } from "vitest";
import type { EvaluatorClient } from "../../src/wire/client.ts";
import { EvalState } from "../../src/wire/gen/ale/v1/ale_env_pb.ts";
import { Mode } from "../../src/wire/gen/ale/v1/evaluator_pb.ts";
import { fetchAuditBundle, watchAttempt } from "../../src/wire/submission.ts";
import { scratchFolder } from "../support/cli.ts";
import {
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
} from "../support/evaluator.ts";

const FUTURE = "2999-01-01T00:00:00Z";
const HALF = script("export const act = (_, c) => [c.episode % 2 ? 0 : 10];");
let evaluator: Served;
let ada: EvaluatorClient;
let bob: EvaluatorClient;
beforeAll(async () => {
  const folder = scratchFolder({ ...FILES, "task.yaml": "benchmark: slider\nn_episodes: 2\ntarget: 1\n" });
  evaluator = await serve(["slider.yaml", "--workers", "1"], { folder });
  [ada, bob] = [await evaluator.submitter("ada"), await evaluator.submitter("bob")];
});
afterAll(() => evaluator.stop());

async function challenge(name: string, rules = {}) {
  await evaluator.harness.createChallenge({ challenge: { name, task: task({ target: 1 }).value, ...rules } });
  return { case: "challenge", value: name };
}

test("quota is charged when hidden episodes start, and every attempt is listed", async () => {
  const subject = await challenge("quota", { quota: 2 });
  await runBatch(ada, subject, script("syntax error"));
  await ada.cancelAttempt({ attemptId: (await ada.submit({ subject })).attempt.id });
  const session = await startSession(ada, subject);
  await ada.reset({ envId: session.envId });
  await ada.cancelAttempt({ attemptId: session.sessionId });
  expect(await statusOf(ada.reset({ envId: session.envId }))).toBe("FailedPrecondition");

  // Entered while one attempt is left, started when none is.
  const late = await ada.submit({ subject });
  await runBatch(ada, subject, script(PUSH));
  expect(await statusOf(ada.startEvalSession({ envId: late.envId }))).toBe("ResourceExhausted");
  expect(await statusOf(ada.submit({ subject, policy: script(PUSH) }))).toBe("ResourceExhausted");

  const first = await ada.listAttempts({ challenge: "quota", pageSize: 3 });
  const second = await ada.listAttempts({ challenge: "quota", pageSize: 3, pageToken: first.nextPageToken });
  expect([...first.attempts, ...second.attempts].map(({ state, charged }) => [EvalState[state], charged])).toEqual([
    ["DONE", true],
    ["QUEUED", false],
    ["CANCELLED", true],
    ["CANCELLED", false],
    ["FAILED", false],
  ]);
  expect(second.nextPageToken).toBe("");
  expect(JSON.parse(first.attempts[0].result.receiptJson).attempt.number).toBe(2);
  expect((await ada.listChallenges({})).challenges[0].attemptsUsed).toBe(2);
});

test("batches sent at once cannot overdraw a quota", async () => {
  const subject = await challenge("rush", { quota: 1 });
  await Promise.allSettled([1, 2, 3].map(() => runBatch(bob, subject, script(PUSH))));
  const { attempts } = await bob.listAttempts({ challenge: "rush" });
  expect(attempts.filter(({ charged, result }) => charged || result)).toHaveLength(1);
});

test("a running batch can be cancelled, and stays charged", async () => {
  const { attempt } = await bob.submit({ subject: task({ nEpisodes: 10_000 }), policy: script(PUSH) });
  const ended = await watchAttempt(bob, attempt.id, {
    onProgress: ({ episodesDone, state }) =>
      episodesDone > 0 && state === EvalState.RUNNING && bob.cancelAttempt({ attemptId: attempt.id }),
  });
  expect(ended).toMatchObject({ state: EvalState.CANCELLED, charged: true });
  expect(ended.result).toBeUndefined();
});

test("a leaderboard has each submitter's best, and never mixes modes or seed sets", async () => {
  expect((await evaluator.cli(["challenge", "create", "cup", "task.yaml", "--quota", "5"])).status).toBe(0);
  const subject = { case: "challenge", value: "cup" };
  const half = await runBatch(ada, subject, HALF);
  const best = await runBatch(bob, subject, script(PUSH));
  await runBatch(bob, subject, { builtin: "zero" });
  const session = await startSession(ada, subject);
  for (const force of [10, 10]) await playEpisode(ada, session.envId, force);
  const board = async (request) =>
    (await ada.getLeaderboard({ challenge: "cup", ...request })).entries.map(({ rank, submitter, score, attempts }) => [
      rank,
      submitter,
      score,
      attempts,
    ]);
  const batches = [
    [1, "bob", 1, 2],
    [2, "ada", 0.5, 1],
  ];
  expect(await board({})).toEqual(batches);
  expect(await board({ mode: Mode.INTERACTIVE })).toEqual([[1, "ada", 1, 1]]);
  const plain = await runBatch(ada, task({ target: 1 }), HALF);
  expect([half.seedSet === best.seedSet, half.seedSet === plain.seedSet]).toEqual([true, false]);

  await evaluator.cli(["challenge", "leaderboard", "cup", "--csv", "board.csv"]);
  const lines = readFileSync(join(evaluator.folder, "board.csv"), "utf8").split("\r\n");
  expect(lines[0]).toMatch(/^rank,submitter,score,success_rate,low,high,attempts,attempt_id,finished_at,/);
  expect(lines[2]).toMatch(new RegExp(`^2,ada,0.5,0.5,0.09\\d+,0.90\\d+,1,${half.id},`));

  expect((await evaluator.cli(["seeds", "rotate", "cup", "--json"])).json().seed_sets).toMatchObject([
    { id: best.seedSet, attempts: 4 },
  ]);
  expect([await board({}), await board({ seedSet: best.seedSet })]).toEqual([[], batches]);
  expect(await statusOf(board({ seedSet: plain.seedSet }))).toBe("NotFound");
  expect((await runBatch(ada, subject, HALF)).seedSet).not.toBe(best.seedSet);
  // A rival may check the winner, but the plain task's seeds are still in use.
  expect([await statusOf(fetchAuditBundle(ada, best.id)), await statusOf(fetchAuditBundle(ada, plain.id))]).toEqual([
    "OK",
    "FailedPrecondition",
  ]);
});

test("a withheld result reaches only the harness, by any way", async () => {
  const subject = await challenge("sealed", { closesAt: FUTURE, withholdResults: true });
  const attempt = await runBatch(ada, subject, script(PUSH));
  await evaluator.harness.rotateSeeds({ name: "sealed" });
  const views = [
    attempt,
    await ada.getBatchEvalStatus({ batchId: attempt.id }),
    (await ada.listAttempts({})).attempts[0],
  ];
  expect(views.map(({ state, result }) => [state, result])).toEqual(new Array(3).fill([EvalState.DONE, undefined]));
  expect(attempt.resultWithheld).toBe(true);
  expect(await statusOf(ada.getLeaderboard({ challenge: "sealed" }))).toBe("FailedPrecondition");
  expect(await statusOf(fetchAuditBundle(ada, attempt.id))).toBe("FailedPrecondition");
  expect((await watchAttempt(evaluator.harness, attempt.id)).result.score).toBe(1);
});

test("a challenge takes entries only while open, and shows its board once closed", async () => {
  const closing = Date.now() + 200;
  const closed = await challenge("closed", { closesAt: new Date(closing).toISOString(), withholdResults: true });
  await expect(ada.submit({ subject: await challenge("early", { opensAt: FUTURE }) })).rejects.toThrow("opens at 2999");
  await delay(closing - Date.now() + 10);
  await expect(ada.submit({ subject: closed })).rejects.toThrow("closed at");
  expect(await statusOf(ada.getLeaderboard({ challenge: "closed" }))).toBe("OK");
});

test.each([
  [{ closesAt: "2027-03-01T12:00" }, "with a zone"],
  [{ closesAt: "2027-02-30T12:00:00Z" }, "with a zone"],
  [{ opensAt: FUTURE, closesAt: "2998-01-01T00:00+02:00" }, "open before"],
  [{ withholdResults: true }, "closing time"],
  [{ name: "=cmd" }, "letters, digits"],
  [{ name: "cup" }, "already"],
])("the challenge %j is refused", async (rules, message) => {
  await expect(challenge("new", rules)).rejects.toThrow(message);
});
