import { Code } from "@connectrpc/connect";
import { compressionGzip, createGrpcTransport } from "@connectrpc/connect-node";
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { createEvaluatorClient } from "../../src/wire/client.ts";
import { EvalState } from "../../src/wire/gen/ale/v1/ale_env_pb.ts";
import { watchAttempt } from "../../src/wire/submission.ts";
import { fromTensor, toTensor } from "../../src/wire/tensor.ts";
import {
  encodeFiles,
  FILES,
  HARNESS_TOKEN,
  runBatch,
  type Served,
  serve,
  startSession,
  statusOf,
  task,
  until,
} from "../support/evaluator.ts";

const limited = (limits: object, ...flags: string[]) =>
  serve([
    "slider.yaml",
    ...flags,
    ...Object.entries(limits).flatMap(([name, value]) => ["--limit", `${name}=${value}`]),
  ]);

async function limitedForTest(limits: object) {
  const evaluator = await limited(limits);
  onTestFinished(() => evaluator.stop());
  return evaluator;
}

describe("past a limit", () => {
  let evaluator: Served;
  beforeAll(async () => {
    evaluator = await limited(
      { message_bytes: 50_000, episodes: 6, envs_per_token: 2, chunk: 4, open_attempts: 1 },
      "rails.yaml",
      "--no-own-benchmarks",
    );
  });
  afterAll(() => evaluator.stop());

  test("a message is ResourceExhausted over Connect and gRPC, compressed or not", async () => {
    const grpc = (options) =>
      createEvaluatorClient({
        transport: createGrpcTransport({ baseUrl: evaluator.url, ...options }),
        token: HARNESS_TOKEN,
      });
    for (const client of [evaluator.harness, grpc({}), grpc({ sendCompression: compressionGzip })]) {
      const request = { subject: task({}), policy: { files: { "policy.js": new Uint8Array(2_000_000) } } };
      expect(await statusOf(client.submit(request))).toBe("ResourceExhausted");
      expect((await client.getInfo({})).limits.message_bytes).toBe(50_000);
    }
  });

  test("a stranger's large message is Unauthenticated", async () => {
    const request = { policy: { files: { "policy.js": new Uint8Array(2_000_000) } } };
    expect(await statusOf(evaluator.as("stale").submit(request))).toBe("Unauthenticated");
  });

  test("episodes are InvalidArgument, counted over a suite's members", async () => {
    const create = (benchmark, nEpisodes) =>
      statusOf(evaluator.harness.createEnv({ benchmark, nEpisodes, official: true }));
    expect([await create("slider", 6), await create("slider", 7), await create("rails", 4)]).toEqual([
      "OK",
      "InvalidArgument",
      "InvalidArgument",
    ]);
  });

  test("envs are ResourceExhausted for a token and its agents, until one closes", async () => {
    const client = await evaluator.submitter("ada");
    const create = (maker = client) => maker.createEnv({ benchmark: "slider" });
    const first = await create();
    expect((await Promise.all([1, 2, 3].map(() => statusOf(create())))).sort()).toEqual([
      "OK",
      "ResourceExhausted",
      "ResourceExhausted",
    ]);
    expect(await statusOf(create(evaluator.as(first.agentToken)))).toBe("ResourceExhausted");
    expect(await statusOf(create(evaluator.harness))).toBe("OK");
    await client.closeEnv(first);
    expect([await statusOf(client.reset(first)), await statusOf(create())]).toEqual(["NotFound", "OK"]);
  });

  test("a chunk, a StepMany and open attempts are ResourceExhausted", async () => {
    const client = await evaluator.submitter("bob");
    const { envId } = await startSession(client, task({}));
    await client.reset({ envId });
    const chunk = (length) => statusOf(client.step({ envId, action: toTensor(new Float64Array(length), [length, 1]) }));
    expect([await chunk(5), await chunk(4)]).toEqual(["ResourceExhausted", "OK"]);
    expect(await statusOf(client.stepMany({ calls: new Array(5).fill({}) }))).toBe("ResourceExhausted");
    expect(await statusOf(client.submit({ subject: task({}) }))).toBe("ResourceExhausted");
  });

  test("a task's own benchmark is PermissionDenied where the operator has switched that off", async () => {
    const subject = task({ benchmarkFiles: { entry: "slider.yaml", files: encodeFiles(FILES) } });
    expect(await statusOf((await evaluator.submitter("eve")).submit({ subject }))).toBe("PermissionDenied");
  });

  test("a misspelt field of a JSON request is InvalidArgument", async () => {
    const headers = { "content-type": "application/json", authorization: `Bearer ${HARNESS_TOKEN}` };
    const body = JSON.stringify({ benchmark: "slider", official: true, n_episodes: 1, taget: 1 });
    const reply = await fetch(`${evaluator.url}/ale.v1.AleEnv/CreateEnv`, { method: "POST", headers, body });
    expect(await reply.json()).toMatchObject({ code: "invalid_argument", message: expect.stringContaining("taget") });
  });
});

test("past the rate a token gets ResourceExhausted, and others do not", async () => {
  const evaluator = await limitedForTest({ calls_per_second: 2 });
  const [hasty, calm] = [await evaluator.submitter("hasty"), await evaluator.submitter("calm")];
  const statuses = await Promise.all(Array.from({ length: 200 }, () => statusOf(hasty.getInfo({}))));
  expect(new Set(statuses)).toEqual(new Set(["OK", "ResourceExhausted"]));
  expect(await statusOf(calm.getInfo({}))).toBe("OK");
});

test("a submitter's benchmarks and episodes stop at the storage limit, which spares others and challenges", async () => {
  const evaluator = await limitedForTest({ stored_mib: 1 });
  const ada = await evaluator.submitter("ada");
  const bring = (padding: string) => {
    const spec = FILES["slider.yaml"].replace("max_steps: 20", "max_steps: 2000");
    const files = encodeFiles({ "slider.yaml": spec, "slider.xml": `${FILES["slider.xml"]}<!--${padding}-->` });
    return task({ nEpisodes: 100, benchmarkFiles: { entry: "slider.yaml", files } });
  };
  // It leaves room for the attempt and a few episodes, of 16 kB each.
  const filled = await runBatch(ada, bring("a".repeat(960_000)), { builtin: "zero" });
  expect(filled).toMatchObject({ state: EvalState.FAILED, reason: expect.stringContaining("fill the 1 MiB") });
  expect(filled.episodesDone).toSatisfy((done) => done > 0 && done < 6);
  for (const subject of [bring("b".repeat(20_000)), task({})]) {
    expect(await statusOf(ada.submit({ subject }))).toBe("ResourceExhausted");
  }

  await evaluator.harness.createChallenge({ challenge: { name: "cup", quota: 1, task: task({}).value } });
  expect((await runBatch(ada, { case: "challenge", value: "cup" }, { builtin: "zero" })).state).toBe(EvalState.DONE);
  expect(await statusOf((await evaluator.submitter("bob")).submit({ subject: task({}) }))).toBe("OK");
});

test("left idle, a practice env is NotFound and a session is scored; so is one that drags on, and an unused env ends", async () => {
  const evaluator = await limitedForTest({ idle_seconds: 1 });
  const { harness } = evaluator;
  const practice = await harness.createEnv({});
  const session = await startSession(harness, task({ target: 1 }));
  const expired = await watchAttempt(harness, session.sessionId);
  expect(expired).toMatchObject({
    state: EvalState.DONE,
    charged: true,
    reason: expect.stringContaining("expired after 1 s"),
  });
  expect(expired.result).toMatchObject({ score: 0, faults: { abandoned: 2 } });
  await until(async () => (await evaluator.gauge("benchwright_envs")) === 0);
  expect([
    await statusOf(evaluator.as(practice.agentToken).reset(practice)),
    await statusOf(harness.reset(session)),
  ]).toEqual(["NotFound", "FailedPrecondition"]);

  const impatient = (await limitedForTest({ start_seconds: 2, session_seconds: 1 })).harness;
  const kept = await startSession(impatient, task({}));
  const { attempt } = await impatient.submit({ subject: task({}) });
  await until(async () => (await impatient.getSpec(kept)) && (await kept.attempt()).finishedAt);
  expect(await kept.attempt()).toMatchObject({
    state: EvalState.DONE,
    reason: expect.stringContaining("1 s after it"),
  });
  expect(await watchAttempt(impatient, attempt.id)).toMatchObject({ state: EvalState.CANCELLED, charged: false });
});

test("100 practice envs driven at once lose no step, and their processes end when they close", async () => {
  const evaluator = await limitedForTest({});
  const client = evaluator.harness;
  const envs = await Promise.all(Array.from({ length: 100 }, () => client.createEnv({})));
  expect(await evaluator.gauge("benchwright_envs")).toBe(100);
  const force = (index) => toTensor([(index + 1) / 100]);
  const speed = ({ observation }) => fromTensor(observation.qvel)[0];

  await Promise.all(
    envs.map(async ({ envId }, index) => {
      await client.reset({ envId, seed: BigInt(index) });
      for (let step = 0; step < 10; step++) await client.step({ envId, action: force(index) });
    }),
  );
  const calls = envs.map(({ envId }, index) => ({ call: { case: "step", value: { envId, action: force(index) } } }));
  const { replies } = await client.stepMany({
    calls: [...calls, { call: { case: "step", value: { envId: "gone" } } }, ...calls],
  });
  expect(replies[100].reply.value).toMatchObject({ status: Code.NotFound, code: "not-found" });
  // A 1 kg puck gains force × 0.02 m/s in each of its 12 steps.
  expect(replies.slice(101).map(({ reply }) => speed(reply.value))).toEqual(
    envs.map((_, index) => expect.closeTo(((index + 1) / 100) * 0.02 * 12, 10)),
  );

  await Promise.all(envs.map((env) => client.closeEnv(env)));
  expect(await evaluator.gauge("benchwright_envs")).toBe(0);
  await until(async () => (await evaluator.gauge("benchwright_simulators")) === 0);
});
