import { once } from "node:events";
import { createServer } from "node:http";
import { connectNodeAdapter } from "@connectrpc/connect-node";
import { afterAll, beforeAll, expect, onTestFinished, test } from "vitest";
import { signReceipt } from "../../src/records/receipt.ts";
import { AleEnv } from "../../src/wire/gen/ale/v1/ale_env_pb.ts";
import { benchwright, scratchFolder } from "../support/cli.ts";
import { FILES, HARNESS_TOKEN, type Served, serve } from "../support/evaluator.ts";

let evaluator: Served;
beforeAll(async () => {
  evaluator = await serve();
});
afterAll(() => evaluator.stop());

async function conformance(url: string, ...flags: string[]) {
  const run = await benchwright(["conformance", url, "--json", ...flags], {
    env: { BENCHWRIGHT_TOKEN: HARNESS_TOKEN },
  });
  return { ...run, failures: run.json().rules?.filter(({ status }) => status === "failed") };
}

/** An evaluator with only AleEnv, which passes calls on to ours but for those that `changes` answers itself. */
async function brokenEvaluator(changes, behind = evaluator) {
  const methods = AleEnv.methods.map(({ localName }) => [
    localName,
    (request, { requestHeader }) => {
      const ours = behind.as(requestHeader.get("authorization")?.replace("Bearer ", ""));
      const answer = changes[localName] ? changes[localName](request, ours) : ours[localName](request);
      return answer.catch((error) => Promise.reject(Object.assign(error, { metadata: new Headers() })));
    },
  ]);
  const server = createServer(
    connectNodeAdapter({ routes: (router) => router.service(AleEnv, Object.fromEntries(methods)) }),
  );
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close());
  return `http://127.0.0.1:${server.address().port}`;
}

test.each(["grpc", "grpc-web"])("our evaluator passes every rule over %s", async (protocol) => {
  const run = await conformance(evaluator.url, "--protocol", protocol);
  expect(run.failures).toEqual([]);
  expect(run.json()).toMatchObject({ benchmark: "slider", passed: 21, skipped: 1 });
  expect(run.status).toBe(0);
});

test("an evaluator that lets a client choose its start fails, though it claims not to", async () => {
  const { envId: twin } = await evaluator.harness.createEnv({});
  const run = await conformance(
    await brokenEvaluator({
      async reset(request, ours) {
        const reply = await ours.reset(request);
        if (!reply.seedIgnored || request.seed === undefined) return reply;
        return {
          ...reply,
          observation: (await evaluator.harness.reset({ envId: twin, seed: request.seed })).observation,
        };
      },
    }),
  );
  expect(run.status).toBe(1);
  expect(run.failures.map(({ message }) => message)).toEqual([
    "every start was that of the client's seed",
    "two sessions had the same starts",
  ]);
});

test("an evaluator that shows the agent its result fails", async () => {
  const run = await conformance(
    await brokenEvaluator({ getEvalResult: (request) => evaluator.harness.getEvalResult(request) }),
  );
  expect(run.status).toBe(1);
  expect(run.failures.map(({ message }) => message)).toEqual(["the agent was shown the result"]);
});

test("an evaluator that steps twice on a retry and inflates its metrics fails", async () => {
  const run = await conformance(
    await brokenEvaluator({
      step: (request, ours) => ours.step({ ...request, sequence: 0n }),
      async getEvalResult(request, ours) {
        const reply = await ours.getEvalResult(request);
        if (reply.result) reply.result.metrics.success_rate = 1;
        return reply;
      },
    }),
  );
  expect(run.status).toBe(1);
  expect(run.failures.map(({ message }) => message)).toEqual([
    "the repeat got another reply",
    "abandoned episodes counted as successes",
    ...new Array(3).fill("the result differs from its receipt"),
  ]);
});

test("an evaluator that names no origin, signs each try as the first and has one seed set for all lengths fails", async () => {
  const { privateKey, publicKey } = await crypto.subtle.generateKey("Ed25519", true, ["sign"]);
  const key = { privateKey, publicKey: Buffer.from(await crypto.subtle.exportKey("raw", publicKey)).toString("hex") };
  const resigned = (method: string, changes: object) => async (request, ours) => {
    const reply = await ours[method](request);
    if (!reply.result) return reply;
    const receipt = JSON.parse(reply.result.receiptJson);
    const body = { ...receipt, origin: undefined, attempt: { ...receipt.attempt, number: 1 }, ...changes };
    Object.assign(reply.result, { origin: "", receiptJson: JSON.stringify(await signReceipt(body, key)) });
    return reply;
  };
  const run = await conformance(
    await brokenEvaluator({
      getEvalResult: resigned("getEvalResult", {}),
      getBatchEvalStatus: resigned("getBatchEvalStatus", { seed_commitment: "00" }),
    }),
  );
  expect(run.failures.map(({ message }) => message)).toEqual([
    "the receipt's origin is absent",
    "three tries had the numbers 1, 1, 1",
    "batches of 1 and 2 episodes have one seed commitment",
  ]);
});

test("an evaluator on which leaving or failing pays fails, where ours passes", async () => {
  const ledge = `name: ledge
scene: slider.xml
max_steps: 40
success: { joint_below: [rail, -0.2] }
failure: { joint_above: [rail, 0.001] }
metrics: { effort: { term: { control_cost: -1 }, direction: lower, desc: Effort } }
safety_metrics: { effort: { limit: 30, desc: Effort } }
`;
  const strict = await serve(["ledge.yaml"], { folder: scratchFolder({ ...FILES, "ledge.yaml": ledge }) });
  onTestFinished(() => strict.stop());
  const onLedge = async (url: string) =>
    (await conformance(url)).json().rules.filter(({ rule }) => /without a worst|misses its goal/.test(rule));
  expect(await onLedge(strict.url)).toMatchObject([{ status: "passed" }, { status: "passed" }]);
  let steps = 0;
  const lenient = await brokenEvaluator(
    {
      async step(request, ours) {
        const reply = await ours.step(request);
        steps = reply.stepsTaken;
        return reply;
      },
      async getEvalResult(request, ours) {
        const reply = await ours.getEvalResult(request);
        if (reply.result)
          Object.assign(reply.result, {
            metrics: { success_rate: 0, episode_length: steps },
            safetyFactors: { effort: 0.5 },
          });
        return reply;
      },
    },
    strict,
  );
  expect((await onLedge(lenient)).map(({ message }) => message)).toEqual([
    "effort has no worst, yet an abandoned episode kept its safety factor",
    "an episode that failed kept its short length",
  ]);
});

test("a wrong token is an error, not a list of failed rules", async () => {
  const run = await benchwright(["conformance", evaluator.url, "--json"], { env: { BENCHWRIGHT_TOKEN: "wrong" } });
  expect(run.json()).toMatchObject({ status: "error", code: "unauthenticated" });
});
