import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, expect, test } from "vitest";
import { type EvaluatorClient, explainCallFailure } from "../../src/wire/client.ts";
import { playAttempt } from "../../src/wire/play-session.ts";
import { watchAttempt } from "../../src/wire/submission.ts";
import {
  encodeFiles,
  FILES,
  GUARDED_SPEC,
  HARNESS_TOKEN,
  PUSH,
  type Served,
  script,
  serve,
  task,
} from "../support/evaluator.ts";

const cup = { case: "challenge", value: "cup" } as const;
let evaluator: Served;
let token: string;
let ada: EvaluatorClient;
beforeAll(async () => {
  evaluator = await serve(["slider.yaml", "--workers", "1"]);
  ({ token } = await evaluator.harness.createToken({ name: "ada" }));
  ada = evaluator.as(token);
  await evaluator.harness.createChallenge({ challenge: { name: "cup", quota: 1, task: task({ target: 1 }).value } });
});
afterAll(() => evaluator.stop());

const codeOf = (call: Promise<unknown>) =>
  call.then(
    () => "OK",
    (error) => explainCallFailure(error).code,
  );

test("publishing on a stale base is refused, even where only a script differs", async () => {
  async function publish(force: number, request: object, client = evaluator.harness) {
    const files = encodeFiles({
      "slider.xml": FILES["slider.xml"],
      "guarded.yaml": `${GUARDED_SPEC}reference_policy: push.js\n`,
      "push.js": `export const act = () => [${force}];`,
    });
    return (await client.publishBenchmark({ benchmark: { entry: "guarded.yaml", files }, ...request })).benchmark;
  }
  const first = await publish(1, {});
  const onFirst = { extend: true, baseVersion: first.version };
  const second = await publish(2, onFirst);
  expect(second.digest).toBe(first.digest);
  expect(await codeOf(publish(3, onFirst))).toBe("stale-base");
  expect((await ada.listBenchmarks({ name: "guarded" })).benchmarks[0].version).toBe(second.version);
  expect(await codeOf(publish(2, onFirst))).toBe("OK");

  // A client that names no base, and has seen none.
  const third = await publish(3, { extend: true }, evaluator.as(HARNESS_TOKEN));
  expect(third.version).not.toBe(second.version);
  expect(await codeOf(publish(4, { extend: true }))).toBe("stale-base");
  expect((await evaluator.harness.listBenchmarks({ name: "guarded" })).benchmarks[0].version).toBe(third.version);
  expect(await codeOf(publish(4, { extend: true }))).toBe("OK");
});

test("one request makes one attempt: sent twice at once, with its quota spent, and after a crash", async () => {
  const batch = { subject: cup, policy: script(PUSH), requestId: "batch" };
  const session = { subject: task({}), requestId: "session" };
  const replies = await Promise.all([batch, batch, session, session].map((request) => ada.submit(request)));
  const [{ attempt }, twin, opened, openedTwin] = replies;
  expect(twin.attempt.id).toBe(attempt.id);
  expect(openedTwin).toEqual(opened);
  const done = await watchAttempt(ada, attempt.id);

  await evaluator.stop("SIGKILL");
  evaluator = await serve(["slider.yaml", "--workers", "1"], { folder: evaluator.folder });
  ada = evaluator.as(token);
  expect((await ada.submit(batch)).attempt).toEqual(done);
  expect(await ada.submit(session)).toEqual(opened);
  expect((await evaluator.as(opened.agentToken).getInfo({})).role).toBe("agent");
  expect((await ada.listAttempts({})).attempts).toHaveLength(2);

  expect(await codeOf(ada.submit({ ...batch, policy: script(`${PUSH} `) }))).toBe("request-id-used");
  expect(await codeOf(ada.submit({ ...session, subject: task({ target: 1 }) }))).toBe("request-id-used");
  expect(await codeOf(ada.submit({ ...batch, requestId: "x".repeat(129) }))).toBe("bad-request-id");
  expect(await codeOf(ada.submit({ ...batch, requestId: "other" }))).toBe("quota-spent");
});

test("an id is its submitter's own, a refusal does not use it, and the command line takes one", async () => {
  const { token } = await evaluator.harness.createToken({ name: "bob" });
  const refused = evaluator.as(token).submit({ subject: cup, policy: { builtin: "planner" }, requestId: "batch" });
  expect(await codeOf(refused)).toBe("bad-policy");
  const command = ["submit", "cup", "--policy", "zero", "--request-id", "batch", "--json"];
  const first = (await evaluator.cli(command, token)).json();
  expect(first).toMatchObject({ submitter: "bob", score: 0 });
  expect((await evaluator.cli(command, token)).json()).toEqual(first);
});

test("of two jobs with one id, the one that did not start the session never cancels it", async () => {
  const entered = await ada.submit({ subject: task({ target: 1 }), requestId: "twins" });
  const broken = { isShared: true, loadPolicy: () => Promise.reject(new Error("out of memory")) };
  const idle = { isShared: true, loadPolicy: async () => ({ act: () => [0] }) };
  await expect(playAttempt(ada, entered, broken)).rejects.toThrow("out of memory");

  let twins: Promise<PromiseSettledResult<void>[]>;
  async function act() {
    twins ??= Promise.allSettled([broken, idle].map((twin) => playAttempt(ada, entered, twin)));
    await twins;
    return [10];
  }
  await playAttempt(ada, entered, { isShared: true, loadPolicy: async () => ({ act }) });
  expect((await twins).map(({ status }) => status)).toEqual(["rejected", "fulfilled"]);
  expect((await watchAttempt(ada, entered.attempt.id)).result.score).toBe(1);
});

test("a session's id shows its attempt again, but never for another policy", async () => {
  writeFileSync(join(evaluator.folder, "task.yaml"), "{ benchmark: slider, n_episodes: 1, target: 1 }");
  async function submit(source: string) {
    writeFileSync(join(evaluator.folder, "mine.js"), source);
    const command = "submit task.yaml --policy mine.js --mode interactive --request-id nightly --json";
    return (await evaluator.cli(command.split(" "), token)).json();
  }
  const first = await submit(PUSH);
  expect(first).toMatchObject({ score: 1 });
  expect(await submit(PUSH)).toEqual(first);
  expect(await submit("export const act = () => [0];")).toMatchObject({ code: "request-id-used" });
});

test("after a rotation, the leaderboard leads to the earlier results", async () => {
  const [{ id, retiredAt }] = (await evaluator.harness.rotateSeeds({ name: "cup" })).retired;
  expect((await ada.getLeaderboard({ challenge: "cup" })).boards).toMatchObject([
    { retiredAt: "", results: 0 },
    { seedSet: id, retiredAt, results: 2 },
  ]);
  expect((await evaluator.cli(["challenge", "leaderboard", "cup"])).stdout).toContain(`${id}  ${retiredAt}  2`);
});
