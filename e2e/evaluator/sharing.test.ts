import { setTimeout as delay } from "node:timers/promises";
import { brotliCompressSync, gzipSync } from "node:zlib";
import { compressionGzip, createGrpcTransport, createGrpcWebTransport } from "@connectrpc/connect-node";
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { usage } from "../../src/ipc/usage.node.ts";
import { createEvaluatorClient } from "../../src/wire/client.ts";
import { EvalState } from "../../src/wire/gen/ale/v1/ale_env_pb.ts";
import { watchAttempt } from "../../src/wire/submission.ts";
import {
  HARNESS_TOKEN,
  PUSH,
  runBatch,
  type Served,
  script,
  serve,
  startSession,
  task,
  until,
} from "../support/evaluator.ts";
import { childrenOf, ENDLESS_BATCH, emptyCalls, hasComputed, hillyTask, post } from "../support/harm.ts";

const messageOf = (call: Promise<unknown>) =>
  call.then(
    () => "OK",
    ({ message }) => message,
  );

describe("a request", () => {
  let evaluator: Served;
  // Decoding any of these would take more heap than it has.
  beforeAll(async () => {
    evaluator = await serve(undefined, { env: { NODE_OPTIONS: "--max-old-space-size=200" } });
  });
  afterAll(() => evaluator.stop());

  const json = { "content-type": "application/json" };
  const gzip = { "content-encoding": "gzip" };
  const many = (text: string, count: number) => `${text},`.repeat(count) + text;
  test.each([
    ["StepMany", "past its bytes once unzipped", () => emptyCalls(), gzip, "once decompressed"],
    ["StepMany", "of empty calls", () => emptyCalls(16e6), gzip, "10000 entries"],
    ["StepMany", "of empty calls as JSON", () => `{"calls":[${many("{}", 4e6)}]}`, json, "10000 entries"],
    ["Submit", "of unknown fields", () => gzipSync(Buffer.alloc(16e6, Buffer.of(0x78, 0))), gzip, "10000 entries"],
    [
      "Submit",
      "of lists in lists",
      () => `{"task":{"envConfig":{"a":[${many(`[${many("0", 2000)}]`, 2000)}]}}}`,
      json,
      "fields and",
    ],
    [
      "GetAttempt",
      "with a long id",
      () => brotliCompressSync(`{"attemptId":"${"a".repeat(1e5)}"}`),
      { ...json, "content-encoding": "br" },
      "16384",
    ],
  ])("of %s %s is refused before it is decoded", async (method, _, body, headers, cause) => {
    expect(await post(evaluator.url, HARNESS_TOKEN, method, body(), headers)).toMatchObject({
      code: "resource_exhausted",
      message: expect.stringContaining(cause),
    });
  });

  test.each([createGrpcTransport, createGrpcWebTransport])(
    "has the same bounds through %o",
    async (createTransport) => {
      for (const useBinaryFormat of [true, false]) {
        const options = { baseUrl: evaluator.url, httpVersion: "2", sendCompression: compressionGzip, useBinaryFormat };
        const client = createEvaluatorClient({ transport: createTransport(options), token: HARNESS_TOKEN });
        expect(await messageOf(client.stepMany({ calls: new Array(11_000).fill({}) }))).toContain("10000 entries");
        expect((await client.stepMany({ calls: new Array(600).fill({}) })).replies).toHaveLength(600);
      }
    },
  );

  test("that the caller's role may not make is refused unread", async () => {
    const { token } = await evaluator.harness.createToken({ name: "ada" });
    expect((await post(evaluator.url, token, "PublishBenchmark", "{", json)).code).toBe("permission_denied");
  });
});

async function serveForTest(...flags: string[]) {
  const evaluator = await serve(["slider.yaml", ...flags]);
  onTestFinished(() => evaluator.stop());
  return { ...evaluator, ada: await evaluator.submitter("ada"), bob: await evaluator.submitter("bob") };
}

test("a short batch passes another submitter's endless practice episode, which then goes on", async () => {
  const { ada, bob, pid } = await serveForTest("--workers", "1");
  const { attempt } = await ada.submit(ENDLESS_BATCH);
  await until(() => childrenOf(pid, "batch-worker").length > 0);
  const [player] = childrenOf(pid, "batch-worker");
  await hasComputed(player, 1);
  expect((await runBatch(bob, task({}), script(PUSH))).result.metrics.success_rate).toBe(1);
  await hasComputed(player, 2);
  expect((await ada.getAttempt({ attemptId: attempt.id })).attempt.state).toBe(EvalState.QUEUED);
});

test("a long episode gets a spare process warmed up beside it, which the next batch takes", async () => {
  const { ada, bob, pid } = await serveForTest("--workers", "1");
  await ada.submit(ENDLESS_BATCH);
  const players = () => childrenOf(pid, "batch-worker");
  await until(() => players().length > 0);
  const [busy] = players();
  await until(() => players().length === 2);
  const both = players();
  // With one core to share, the long episode goes on only once the warming up has ended.
  await hasComputed(busy, usage.cpuSeconds(busy) + 3);
  expect((await runBatch(bob, task({}), script(PUSH))).result.metrics.success_rate).toBe(1);
  expect(players()).toEqual(both);
});

test("time for which its processes are stopped counts against neither a batch nor a session", async () => {
  const { bob, pid } = await serveForTest(
    "--workers",
    "1",
    "--limit",
    "episode_seconds=3",
    "--limit",
    "simulation_seconds=3",
  );
  const { envId } = await startSession(bob, task({}));
  const slow = script("export function act() { for (let i = 0; i < 200000; i++); return [10]; }");
  const { attempt } = await bob.submit({ subject: task({}), policy: slow });
  await until(() => childrenOf(pid, "batch-worker").length > 0, 10);
  const children = childrenOf(pid);
  for (const child of children) process.kill(child, "SIGSTOP");
  const resetting = messageOf(bob.reset({ envId }));
  await delay(4500);
  for (const child of children) process.kill(child, "SIGCONT");
  expect(await resetting).toBe("OK");
  expect((await watchAttempt(bob, attempt.id)).result).toMatchObject({ metrics: { success_rate: 1 }, faults: {} });
});

test("a session does not expire while the evaluator itself is stopped", async () => {
  const { bob, pid } = await serveForTest("--limit", "idle_seconds=4");
  const { envId } = await startSession(bob, task({}));
  process.kill(pid, "SIGSTOP");
  const resetting = messageOf(bob.reset({ envId }));
  await delay(4500);
  process.kill(pid, "SIGCONT");
  expect(await resetting).toBe("OK");
});

test("a submitter's scenes stop at their share of memory, which spares their session and other submitters", async () => {
  const { ada, bob } = await serveForTest("--limit", "submitter_memory_mib=640");
  expect(await messageOf(ada.submit({ subject: hillyTask(3) }))).toMatch(/resource_exhausted.*submitter_memory_mib/);

  const [first, second] = [await ada.submit({ subject: hillyTask(1) }), await ada.submit({ subject: hillyTask(1) })];
  await ada.startEvalSession(first);
  expect(await messageOf(ada.startEvalSession(second))).toMatch(/resource_exhausted.*of your 640 MiB/);
  expect((await ada.getAttempt({ attemptId: second.attempt.id })).attempt.charged).toBe(false);
  expect((await runBatch(bob, task({}), script(PUSH))).state).toBe(EvalState.DONE);
  expect(await messageOf(ada.reset(first))).toBe("OK");
  await ada.closeEnv(first);
  expect(await messageOf(ada.startEvalSession(second))).toBe("OK");
});

test("a batch runs on as few processes as fit in its share, and they give way to a session once idle", async () => {
  const { ada } = await serveForTest("--workers", "2", "--limit", "submitter_memory_mib=640");
  const session = await ada.submit({ subject: hillyTask(1) });
  const { attempt } = await ada.submit({ subject: hillyTask(1), policy: script(PUSH) });
  expect((await watchAttempt(ada, attempt.id)).result.metrics.success_rate).toBe(1);
  expect(await messageOf(ada.startEvalSession(session))).toBe("OK");
});
