import { join } from "node:path";
import Sqlite from "libsql";
import { afterAll, beforeAll, expect, test } from "vitest";
import type { EvaluatorClient } from "../../src/wire/client.ts";
import { EvalState } from "../../src/wire/gen/ale/v1/ale_env_pb.ts";
import { watchAttempt } from "../../src/wire/submission.ts";
import { scratchFolder } from "../support/cli.ts";
import {
  FILES,
  HARNESS_TOKEN,
  PUSH,
  runBatch,
  type Served,
  script,
  serve,
  statusOf,
  task,
  until,
} from "../support/evaluator.ts";

/** Its pipeline ends, fails or never returns, as the submitted file says. */
const PIPELINE = `import { readFileSync } from "node:fs";
import { EnvAdapter, EvalResult } from "benchwright";
export class Pipeline extends EnvAdapter {
  async runBatchEval(folder) {
    const fate = readFileSync(folder + "/policy.js", "utf8");
    if (fate === "fail") throw new Error("Lost.");
    if (fate === "stall") await new Promise((resolve) => setTimeout(resolve, 600_000));
    return new EvalResult({ metrics: { success_rate: 1 } });
  }
}`;
let evaluator: Served;
beforeAll(async () => {
  const limits = ["open_attempts=1", "failed_attempts=1", "stored_mib=1"].flatMap((limit) => ["--limit", limit]);
  const folder = scratchFolder({ ...FILES, "pipeline.js": PIPELINE });
  evaluator = await serve(["slider.yaml", "--adapter", "pipeline.js:Pipeline", "--workers", "1", ...limits], {
    folder,
  });
});
afterAll(() => evaluator.stop());

async function withheld(name: string, choices: object, quota = 0) {
  const rules = { name, quota, closesAt: "2999-01-01T00:00:00Z", withholdResults: true };
  await evaluator.harness.createChallenge({ challenge: { ...rules, task: task(choices).value } });
  return { case: "challenge" as const, value: name };
}

const truthOf = async ({ id }) => (await evaluator.harness.getAttempt({ attemptId: id })).attempt;

/** All that a submitter can ask of a batch, less what names the batch itself. */
async function everythingShown(client: EvaluatorClient, { id: attemptId, challenge }) {
  const attempts = [
    (await client.getAttempt({ attemptId })).attempt,
    (await client.listAttempts({})).attempts[0],
    (await client.cancelAttempt({ attemptId })).attempt,
  ];
  return {
    attempts: attempts.map(({ id, submitter, createdAt, policyDigest, ...rest }) => rest),
    status: await client.getBatchEvalStatus({ batchId: attemptId }),
    result: await client.getEvalResult({ sessionId: attemptId }),
    challenges: await client.listChallenges({}),
    board: await statusOf(client.getLeaderboard({ challenge })),
  };
}

test("a batch that ends, one that fails and one that stalls look alike until the close", async () => {
  const subject = await withheld("fates", { benchmark: "Pipeline" }, 2);
  const fates = { end: EvalState.DONE, fail: EvalState.FAILED, stall: EvalState.RUNNING };
  const entrants = await Promise.all(
    Object.entries(fates).map(async ([fate, state]) => {
      const client = await evaluator.submitter(fate);
      const { attempt } = await client.submit({ subject, policy: script(fate) });
      await until(async () => (await truthOf(attempt)).state === state);
      return { client, attempt, shown: await everythingShown(client, attempt) };
    }),
  );
  const [{ shown }] = entrants;
  expect(entrants.map((entrant) => entrant.shown)).toEqual([shown, shown, shown]);
  expect(shown.attempts[0]).toMatchObject({ resultWithheld: true, charged: true, episodesDone: 0, finishedAt: "" });

  // Neither the limit on open attempts, nor that on failures, nor a refund tells them apart.
  for (const { client } of entrants) {
    await runBatch(client, subject, script("end"));
    await expect(client.submit({ subject, policy: script("end") })).rejects.toThrow("used your 2 attempts");
  }

  const database = new Sqlite(join(evaluator.folder, "data/evaluator.db"));
  database.exec(
    "PRAGMA busy_timeout = 5000; UPDATE challenges SET closes_at = '2000-01-01T00:00:00.000Z' WHERE name = 'fates'",
  );
  database.close();
  const after = await Promise.all(entrants.map(({ client, attempt }) => client.getAttempt({ attemptId: attempt.id })));
  expect(after.map(({ attempt }) => [attempt.state, attempt.charged, attempt.result?.metrics.success_rate])).toEqual([
    [EvalState.DONE, true, 1],
    [EvalState.FAILED, false, undefined],
    [EvalState.RUNNING, true, undefined],
  ]);
  await evaluator.harness.cancelAttempt({ attemptId: entrants[2].attempt.id });
});

test("the practice episode's error is still shown", async () => {
  const subject = await withheld("typo", {});
  const attempt = await runBatch(
    await evaluator.submitter("typist"),
    subject,
    script("export const act = (o) => o.qpso[0];"),
  );
  expect(attempt).toMatchObject({ state: EvalState.FAILED, charged: false, resultWithheld: false });
  expect(attempt.reason).toMatch(/practice episode.*TypeError/);
});

test("the storage that a batch takes does not show how long its episodes were", async () => {
  const subject = await withheld("lengths", {});
  for (const [name, force] of [
    ["quick", "10"],
    ["still", "+0"],
  ]) {
    const attempt = await runBatch(await evaluator.submitter(name), subject, script(PUSH.replace("10", force)));
    await watchAttempt(evaluator.harness, attempt.id);
  }
  const database = new Sqlite(join(evaluator.folder, "data/evaluator.db"));
  const [quick, still] = database.prepare("SELECT bytes FROM storage WHERE submitter IN ('quick', 'still')").all();
  database.close();
  expect(quick.bytes).toBe(still.bytes);
});

test("stalling batches take none of their submitter's turns, and /metrics does not show them", async () => {
  const subject = await withheld("stalls", { benchmark: "Pipeline" });
  const client = await evaluator.submitter("staller");
  // One more than may run at a time.
  const stalling = [];
  while (stalling.length < 5) stalling.push(await runBatch(client, subject, script("stall")));
  expect((await runBatch(client, task({ benchmark: "Pipeline" }), script("end"))).state).toBe(EvalState.DONE);
  // Its finishing time shows when that challenge closes, which may be first.
  const elsewhere = await runBatch(client, await withheld("sooner", { benchmark: "Pipeline" }), script("end"));
  expect((await watchAttempt(evaluator.harness, elsewhere.id)).state).toBe(EvalState.DONE);

  async function metricNames(token?: string) {
    const text = await (
      await fetch(`${evaluator.url}/metrics`, { headers: { authorization: `Bearer ${token}` } })
    ).text();
    return [...text.matchAll(/^# TYPE (\S+)/gm)].map(([, name]) => name);
  }
  expect(await metricNames()).toEqual(["benchwright_rpc_seconds", "benchwright_envs"]);
  expect(await metricNames(HARNESS_TOKEN)).toContain("benchwright_open_attempts");
  for (const { id } of stalling) await evaluator.harness.cancelAttempt({ attemptId: id });
});
