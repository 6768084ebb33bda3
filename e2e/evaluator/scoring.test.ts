import { mkdirSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { digestFiles } from "../../src/files/digest.ts";
import { textFiles } from "../../src/files/file-source.ts";
import { SLIDER_SCENE, SLIDER_SPEC } from "../../src/runs/testing/slider.ts";
import type { EvaluatorClient } from "../../src/wire/client.ts";
import { EvalState } from "../../src/wire/gen/ale/v1/ale_env_pb.ts";
import { watchAttempt } from "../../src/wire/submission.ts";
import { toTensor } from "../../src/wire/tensor.ts";
import { scratchFolder } from "../support/cli.ts";
import {
  encodeFiles,
  FILES,
  GUARDED_SPEC,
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

let evaluator: Served;
let client: EvaluatorClient;
beforeAll(async () => {
  const folder = scratchFolder({ ...FILES, "volume/mine/policy.js": PUSH, "outside/policy.js": PUSH });
  evaluator = await serve(["slider.yaml", "guarded.yaml", "rails.yaml", "--submissions", "volume", "--workers", "2"], {
    folder,
  });
  client = await evaluator.submitter("ada");
});
afterAll(() => evaluator.stop());

const ownFiles = (texts, entry = "mine.yaml") => ({
  entry,
  files: encodeFiles({ "slider.xml": SLIDER_SCENE, ...texts }),
});

describe("a session", () => {
  test("scores what was played, by the selected metric, with the safety factor", async () => {
    const subject = task({ benchmark: "guarded", nEpisodes: 4, envConfig: { metric: "episode_length" }, target: 5 });
    const { envId, attempt } = await startSession(client, subject);
    const ends = [];
    // The last force carries the puck past the goal and into the stop within one step.
    for (const force of [10, 10, 0, 1500]) ends.push((await playEpisode(client, envId, force)).end);
    const length = ends.reduce((sum, end) => sum + end.stepsTaken, 0) / 4;
    const { result } = await attempt();
    expect(result).toMatchObject({
      official: true,
      metricName: "episode_length",
      metricDirection: "lower",
      nEpisodes: 4,
    });
    expect(result.metrics).toMatchObject({ success_rate: 0.75, episode_length: length, collision_rate: 0.25 });
    expect(result.safetyFactors).toEqual({ collision_rate: 0.5 });
    expect(result.score).toBe((5 / length) * 0.5);
    expect(result.intervals.success_rate).toMatchObject({
      low: expect.closeTo(0.3006, 4),
      high: expect.closeTo(0.9544, 4),
    });
  });

  test("counts an abandoned, malformed or diverged episode at its worst", async () => {
    const { envId, attempt } = await startSession(client, task({ benchmark: "guarded", nEpisodes: 5, target: 1 }));
    await client.reset({ envId });
    await client.reset({ envId });
    expect(await statusOf(client.step({ envId, action: toTensor([Number.NaN]) }))).toBe("InvalidArgument");
    expect((await playEpisode(client, envId, 1e300)).end).toMatchObject({
      truncated: true,
      info: { fault: "diverged" },
    });
    expect((await playEpisode(client, envId, 10)).start.episode).toBe(3);
    await client.closeEnv({ envId });

    const { result, reason, charged } = await attempt();
    expect(result.faults).toEqual({ abandoned: 2, "bad-action": 1, diverged: 1 });
    expect(result.metrics).toMatchObject({ success_rate: 0.2, collision_rate: 0.8 });
    expect(result.metrics.episode_length).toBeGreaterThan(32);
    // Reward has no worst value, so leaving forfeits it.
    expect(result.metrics).not.toHaveProperty("episode_reward");
    expect([reason, charged]).toEqual([expect.stringContaining("count at their worst"), true]);
  });

  test("answers a retried Reset or last Step from memory", async () => {
    const { envId, attempt } = await startSession(client, task({ nEpisodes: 1 }));
    expect(await client.reset({ envId, sequence: 1n })).toEqual(await client.reset({ envId, sequence: 1n }));
    const last = { envId, sequence: 2n, action: toTensor(new Array(20).fill(10), [20, 1]) };
    const [first, again] = await Promise.all([client.step(last), client.step(last)]);
    expect([again, await client.step(last)]).toEqual([first, first]);
    expect((await attempt()).result.metrics.success_rate).toBe(1);
  });

  test("starts once, however many ask at once", async () => {
    const { envId } = await client.submit({ subject: task({}) });
    const statuses = await Promise.all([1, 2].map(() => statusOf(client.startEvalSession({ envId }))));
    expect(statuses.sort()).toEqual(["FailedPrecondition", "OK"]);
    await client.closeEnv({ envId });
  });
});

describe("a suite", () => {
  const members = (result) =>
    result.benchmarks.map(({ benchmark, nEpisodes, metrics }) => [benchmark, nEpisodes, metrics.success_rate]);
  const EXPECTED = [
    ["rails/near", 2, 1],
    ["rails/far", 2, 0],
  ];

  test("runs n episodes of each member in both modes, and scores their mean", async () => {
    const subject = task({ benchmark: "rails", target: 1 });
    const { envId, nEpisodes, attempt } = await startSession(client, subject);
    const played = [];
    while (played.length < nEpisodes) played.push((await playEpisode(client, envId, 10)).start.scenario);
    expect(played).toEqual(["rails/near", "rails/near", "rails/far", "rails/far"]);
    for (const { result } of [await attempt(), await runBatch(client, subject, script(PUSH))]) {
      expect([members(result), result.nEpisodes, result.score]).toEqual([EXPECTED, 4, 0.5]);
    }
  });

  test("lends its members to practice and to tasks", async () => {
    const { envId, scenarios } = await client.createEnv({ benchmark: "rails", scenario: "rails/far" });
    expect([scenarios, (await client.getSpec({ envId })).scenario]).toEqual([["rails/near", "rails/far"], "rails/far"]);
    expect((await runBatch(client, task({ benchmark: "rails/near" }), script(PUSH))).result.metrics.success_rate).toBe(
      1,
    );
  });
});

describe("a batch", () => {
  test("returns a practice episode's error in full, and is not charged", async () => {
    const attempt = await runBatch(client, task({}), script("export function act(o) {\n  return [o.qpso[0]];\n}"));
    expect(attempt).toMatchObject({ state: EvalState.FAILED, charged: false, episodesDone: 0 });
    expect(attempt.reason).toMatch(/practice episode.*policy\.js:2: TypeError/);
  });

  test("of scripts that misbehave fails their episodes, while another client goes on", async () => {
    const misdeeds = [
      ["for (;;);", "policy-timeout"],
      ["const kept = []; for (;;) kept.push(new Float64Array(1e6));", "policy-memory"],
      ['throw new Error("no");', "policy-error"],
      ["return [NaN];", "bad-action"],
      ["return [1, 2];", "bad-action"],
    ];
    const cases = misdeeds.map(([body], index) => `if (c.episode === ${index + 1}) { ${body} }`).join("\n");
    const bad = await client.submit({
      subject: task({ nEpisodes: 7 }),
      policy: script(`export function act(_, c) { ${cases} return [10]; }`),
    });
    const other = await evaluator.submitter("bystander");
    const { envId } = await other.createEnv({ benchmark: "slider" });
    let ended = false;
    const watching = watchAttempt(client, bad.attempt.id).finally(() => (ended = true));
    const good = runBatch(other, task({}), script(PUSH));
    do expect((await playEpisode(other, envId, 10)).end.info.success).toBe(true);
    while (!ended);

    expect((await good).result.metrics.success_rate).toBe(1);
    expect((await watching).result.metrics.success_rate).toBe(2 / 7);
    const { episodes } = await evaluator.harness.getAttempt({ attemptId: bad.attempt.id, withEpisodes: true });
    expect(episodes.map(({ fault }) => fault)).toEqual(["", ...misdeeds.map(([, code]) => code), ""]);
  });

  test("carries no script state from one episode to the next", async () => {
    const source = `let resets = 0;
      export function reset() { resets++; globalThis.seen = (globalThis.seen ?? 0) + 1; }
      export const act = () => [resets === 1 && globalThis.seen === 1 ? 10 : 0];`;
    expect((await runBatch(client, task({ nEpisodes: 8 }), script(source))).result.metrics.success_rate).toBe(1);
  });

  test.each([
    [{ builtin: "planner" }, "not available officially"],
    [{ files: encodeFiles({ "main.js": PUSH }) }, "has no policy.ts"],
    [{ files: encodeFiles({ "policy.js": PUSH, "policy.ts": PUSH }) }, "Name one"],
    [{ entry: "policy.py", files: encodeFiles({ "policy.py": "" }) }, "not policy.py"],
  ])("is refused with no trace for the policy %#", async (policy, message) => {
    const before = await client.listAttempts({ pageSize: 1 });
    await expect(client.submit({ subject: task({}), policy })).rejects.toThrow(message);
    expect((await client.listAttempts({ pageSize: 1 })).attempts[0]?.id).toBe(before.attempts[0]?.id);
  });

  test.each([
    [{ nEpisodes: 0 }, "n_episodes"],
    [{ target: 0 }, "above the baseline"],
    [{ envConfig: { metric: "succes_rate" } }, "success_rate"],
    [{ benchmark: "guarded", envConfig: { goal: 2 } }, "goal"],
    [{ benchmark: "slidr" }, 'Did you mean "slider"'],
  ])("is refused for the task %j", async (value, message) => {
    await expect(client.submit({ subject: task(value), policy: script(PUSH) })).rejects.toThrow(message);
  });

  test("from submission_dir runs a copy, and cannot leave the volume", async () => {
    const at = (path) => join(evaluator.folder, path);
    symlinkSync(at("outside"), at("volume/door"));
    mkdirSync(at("volume/linked"));
    symlinkSync(at("outside/policy.js"), at("volume/linked/policy.js"));
    const { envId, agentToken } = await evaluator.harness.createEnv({
      benchmark: "slider",
      official: true,
      nEpisodes: 2,
    });
    const agent = evaluator.as(agentToken);
    for (const submissionDir of ["../outside", at("outside"), "mine/../../outside", "door", "linked", "absent"]) {
      await expect(agent.submitBatchEval({ envId, submissionDir })).rejects.toThrow("inside the submissions volume");
    }

    const { batchId } = await agent.submitBatchEval({ envId, submissionDir: "mine" });
    writeFileSync(at("volume/mine/policy.js"), "export const act = () => [0];");
    const { result } = await watchAttempt(evaluator.harness, batchId);
    expect(result.metrics.success_rate).toBe(1);
    expect(JSON.parse(result.receiptJson).policy_digest).toBe(digestFiles(textFiles({ "policy.js": PUSH })));
  });
});

describe("a task's own benchmark", () => {
  test("is scored as sent, apart from the served one of its name", async () => {
    const benchmarkFiles = ownFiles({ "mine.yaml": SLIDER_SPEC.replace("0.2]", "5]") });
    const [own, served] = [
      await runBatch(client, task({ benchmarkFiles }), script(PUSH)),
      await runBatch(client, task({}), script(PUSH)),
    ];
    expect([own.result.metrics.success_rate, served.result.metrics.success_rate]).toEqual([0, 1]);
    expect(own.benchmarkDigest).not.toBe(served.benchmarkDigest);
    expect(own.seedSet).not.toBe(served.seedSet);
  });

  test("cannot pass one reference script off as another, though its digest is the same", async () => {
    const receipts = [];
    for (const source of [PUSH, "export const act = () => [0];"]) {
      const files = { "mine.yaml": `${SLIDER_SPEC}reference_policy: push.js\n`, "push.js": source };
      const { result } = await runBatch(client, task({ benchmarkFiles: ownFiles(files) }), { builtin: "reference" });
      receipts.push(JSON.parse(result.receiptJson));
    }
    expect(receipts.map(({ metrics }) => metrics.success_rate)).toEqual([1, 0]);
    expect(receipts[0].benchmark_digest).toBe(receipts[1].benchmark_digest);
    expect(receipts[0].policy_digest).not.toBe(receipts[1].policy_digest);
  });

  test("gets lint's diagnostics, and reads nothing from the evaluator's disk", async () => {
    const submit = (spec) =>
      client.submit({ subject: task({ benchmarkFiles: { entry: "mine.yaml", files: encodeFiles(spec) } }) });
    await expect(
      submit({ "slider.xml": SLIDER_SCENE, "mine.yaml": SLIDER_SPEC.replace("[rail,", "[rial,") }),
    ).rejects.toThrow(/mine\.yaml:8:.*"rail"/);
    for (const scene of ["slider.xml", join(evaluator.folder, "slider.xml")]) {
      await expect(submit({ "mine.yaml": SLIDER_SPEC.replace("slider.xml", scene) })).rejects.toThrow(
        /not valid.*slider\.xml/s,
      );
    }
  });
});

test("a published benchmark can be extended but not narrowed, and its challenges keep their version", async () => {
  const spec = GUARDED_SPEC.replace("name: guarded", "name: shared");
  const publish = (text, extend) =>
    evaluator.harness.publishBenchmark({ benchmark: ownFiles({ "mine.yaml": text }), extend });
  const first = (await publish(spec, false)).benchmark;
  await evaluator.harness.createChallenge({ challenge: { name: "pinned", task: task({ benchmark: "shared" }).value } });
  expect(await statusOf(publish(spec, false))).toBe("AlreadyExists");
  await expect(publish(spec.replace("[0.1, 0.9]", "[0.2, 0.9]"), true)).rejects.toThrow("narrows the range of goal");
  await expect(publish(spec.replace("joint_above", "joint_abve"), true)).rejects.toThrow("joint_above");
  await expect(publish(GUARDED_SPEC, true)).rejects.toThrow("operator's file");

  const second = (await publish(spec.replace("[0.1, 0.9]", "[0.05, 0.9]"), true)).benchmark;
  expect((await client.createEnv({ benchmark: "shared", envConfig: { goal: 0.05 } })).envConfig.goal).toBe(0.05);
  expect((await client.listBenchmarks({})).benchmarks.map(({ name }) => name)).toEqual([
    "slider",
    "guarded",
    "rails",
    "shared",
  ]);
  expect(second.digest).not.toBe(first.digest);
  expect((await runBatch(client, { case: "challenge", value: "pinned" }, script(PUSH))).benchmarkDigest).toBe(
    first.digest,
  );
});
