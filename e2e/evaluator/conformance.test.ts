import { once } from "node:events";
import { createServer } from "node:http";
import { connectNodeAdapter } from "@connectrpc/connect-node";
import { afterAll, beforeAll, expect, onTestFinished, test } from "vitest";
import { AleEnv } from "../../src/wire/gen/ale/v1/ale_env_pb.ts";
import { benchwright } from "../support/cli.ts";
import { HARNESS_TOKEN, type Served, serve } from "../support/evaluator.ts";

let evaluator: Served;
beforeAll(async () => {
  evaluator = await serve();
});
afterAll(() => evaluator.stop());

async function conformance(url: string, ...flags: string[]) {
  const run = await benchwright(["conformance", url, "--json", ...flags], {
    env: { BENCHWRIGHT_TOKEN: HARNESS_TOKEN },
  });
  return { ...run, failures: run.json().rules?.filter(({ status }) => status !== "passed") };
}

/** An evaluator with only AleEnv, which passes calls on to ours but for those that `changes` answers itself. */
async function brokenEvaluator(changes) {
  const methods = AleEnv.methods.map(({ localName }) => [
    localName,
    (request, { requestHeader }) => {
      const ours = evaluator.as(requestHeader.get("authorization")?.replace("Bearer ", ""));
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
  expect(run.json()).toMatchObject({ benchmark: "slider", passed: 16 });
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
    "the result differs from its receipt",
  ]);
});

test("a wrong token is an error, not a list of failed rules", async () => {
  const run = await benchwright(["conformance", evaluator.url, "--json"], { env: { BENCHWRIGHT_TOKEN: "wrong" } });
  expect(run.json()).toMatchObject({ status: "error", code: "unauthenticated" });
});
