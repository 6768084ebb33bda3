import { readdirSync, readFileSync, statSync } from "node:fs";
import { request } from "node:http";
import { join } from "node:path";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { hiddenSeed } from "../../src/scoring/seeds.ts";
import type { EvaluatorClient } from "../../src/wire/client.ts";
import { AleEnv } from "../../src/wire/gen/ale/v1/ale_env_pb.ts";
import { Evaluator } from "../../src/wire/gen/ale/v1/evaluator_pb.ts";
import { fetchAuditBundle } from "../../src/wire/submission.ts";
import { toTensor } from "../../src/wire/tensor.ts";
import { benchwright } from "../support/cli.ts";
import {
  HARNESS_TOKEN,
  playEpisode,
  runBatch,
  type Served,
  script,
  serve,
  startSession,
  statusOf,
  task,
} from "../support/evaluator.ts";

const LAB = "https://lab.example";
let evaluator: Served;
beforeAll(async () => {
  evaluator = await serve([
    "slider.yaml",
    "--allow-origin",
    `${LAB}/studio/`,
    "--log-level",
    "debug",
    "--workers",
    "1",
  ]);
});
afterAll(() => evaluator.stop());

describe("every role against every RPC", () => {
  const CALLERS = ["nobody", "another agent", "its agent", "another submitter", "its submitter", "harness"];
  const EVERY_TOKEN = CALLERS.slice(1);
  const DRIVERS = ["its agent", "its submitter", "harness"];
  const SUBMITTERS = ["another submitter", "its submitter", "harness"];
  const OWNERS = ["its submitter", "harness"];
  /** Who gets past the door, for a request about one submitter's session. */
  const ADMITTED = {
    getSigningKey: CALLERS,
    getInfo: EVERY_TOKEN,
    listBenchmarks: EVERY_TOKEN,
    createEnv: EVERY_TOKEN,
    stepMany: EVERY_TOKEN,
    getSpec: DRIVERS,
    reset: DRIVERS,
    step: DRIVERS,
    startEvalSession: DRIVERS,
    getEvalResult: DRIVERS,
    submitBatchEval: DRIVERS,
    getBatchEvalStatus: DRIVERS,
    submit: SUBMITTERS,
    listAttempts: SUBMITTERS,
    listChallenges: SUBMITTERS,
    getLeaderboard: SUBMITTERS,
    getAttempt: OWNERS,
    getAuditBundle: OWNERS,
    closeEnv: OWNERS,
    cancelAttempt: OWNERS,
    publishBenchmark: ["harness"],
    createChallenge: ["harness"],
    listSeedSets: ["harness"],
    rotateSeeds: ["harness"],
    createToken: ["harness"],
    listTokens: ["harness"],
    revokeToken: ["harness"],
  };
  let clients: EvaluatorClient[];
  let ids: Record<string, string>;

  beforeAll(async () => {
    const owner = await evaluator.submitter("owner");
    const { envId, agentToken, sessionId } = await startSession(owner, task({ nEpisodes: 20 }));
    // Of the same submitter, which must not bring it any nearer to the session.
    const stranger = (await owner.createEnv({})).agentToken;
    ids = { envId, sessionId, batchId: sessionId, attemptId: sessionId };
    clients = [
      evaluator.as(),
      evaluator.as(stranger),
      evaluator.as(agentToken),
      await evaluator.submitter("rival"),
      owner,
      evaluator.harness,
    ];
  });

  test("the table has every RPC", () => {
    expect(Object.keys(ADMITTED).sort()).toEqual(
      [...AleEnv.methods, ...Evaluator.methods].map(({ localName }) => localName).sort(),
    );
  });

  test("StepMany judges each call as it would be judged alone", async () => {
    const calls = [{ call: { case: "reset", value: { envId: ids.envId } } }];
    const replies = [];
    for (const client of clients.slice(1)) replies.push((await client.stepMany({ calls })).replies[0].reply);
    expect(replies.map((reply) => reply.value.code ?? reply.case)).toEqual([
      "not-allowed",
      "reset",
      "not-allowed",
      "reset",
      "reset",
    ]);
  });

  test.each(Object.entries(ADMITTED))("%s admits %j", async (method, admitted) => {
    const seen = [];
    for (const client of clients) {
      const status = await statusOf(
        method === "getAuditBundle" ? fetchAuditBundle(client, ids.attemptId) : client[method](ids),
      );
      expect(status).not.toBe("Internal");
      seen.push(["Unauthenticated", "PermissionDenied"].includes(status) ? status : "admitted");
    }
    const refusal = (caller) => (caller === "nobody" ? "Unauthenticated" : "PermissionDenied");
    expect(seen).toEqual(CALLERS.map((caller) => (admitted.includes(caller) ? "admitted" : refusal(caller))));
  });

  test("only the harness creates an official env or reads single episodes, and history is one's own", async () => {
    const each = (call) => Promise.all(clients.slice(1).map((client) => statusOf(call(client))));
    const onlyHarness = [...new Array(4).fill("PermissionDenied"), "OK"];
    expect(await each((client) => client.createEnv({ official: true, nEpisodes: 1 }))).toEqual(onlyHarness);
    expect(await each((client) => client.getAttempt({ ...ids, withEpisodes: true }))).toEqual(onlyHarness);
    expect((await clients[3].listAttempts({})).attempts).toEqual([]);
    expect((await clients[4].listAttempts({})).attempts.map(({ id }) => id)).toEqual([ids.attemptId]);
  });

  test("a practice env is its maker's and its agent's", async () => {
    const { envId, agentToken } = await clients[2].createEnv({});
    const statuses = await Promise.all(
      [...clients, evaluator.as(agentToken)].map((client) => statusOf(client.reset({ envId }))),
    );
    expect(statuses).toEqual(["Unauthenticated", "PermissionDenied", "OK", "PermissionDenied", "OK", "OK", "OK"]);
  });
});

describe("tokens", () => {
  test("are kept only as hashes, in files that only the operator can read", async () => {
    const token = (await evaluator.cli(["token", "create", "ada"])).stdout.trim();
    const { agentToken } = await evaluator.as(token).createEnv({});
    const paths = readdirSync(join(evaluator.folder, "data")).map((name) => join(evaluator.folder, "data", name));
    const kept = paths.map((path) => readFileSync(path, "latin1")).join() + evaluator.output();
    expect(kept).toContain("ada");
    for (const secret of [token, agentToken, HARNESS_TOKEN]) expect(kept).not.toContain(secret);
    expect(paths.map((path) => statSync(path).mode & 0o077)).toEqual(paths.map(() => 0));
  });

  test("end when revoked, with their agents' tokens, also from the data folder", async () => {
    const client = await evaluator.submitter("grace");
    const agent = evaluator.as((await client.submit({ subject: task({}) })).agentToken);
    expect(await statusOf(evaluator.harness.createToken({ name: "grace" }))).toBe("AlreadyExists");
    expect((await benchwright(["token", "revoke", "grace", "--data", join(evaluator.folder, "data")])).status).toBe(0);
    expect([await statusOf(client.getInfo({})), await statusOf(agent.getInfo({}))]).toEqual([
      "Unauthenticated",
      "Unauthenticated",
    ]);
    expect((await evaluator.cli(["token", "list", "--json"])).json().tokens.at(-1)).toMatchObject({
      name: "grace",
      revoked_at: expect.any(String),
    });
  });

  test("without a harness token in the environment, one is made for the run and no empty one works", async () => {
    const bare = await serve([], { env: { BENCHWRIGHT_HARNESS_TOKEN: "" } });
    try {
      expect(await statusOf(bare.as(" ").getInfo({}))).toBe("Unauthenticated");
      const harness = bare.as(/bw_\w+/.exec(bare.output())[0]);
      expect(await harness.getInfo({})).toMatchObject({ role: "harness" });
      expect((await harness.listBenchmarks({ name: "drawer-open" })).benchmarks[0].supportedRobots).toContain("arm7");
      // slider.yaml lies in its working folder.
      expect(await statusOf(harness.createEnv({ benchmark: "slider.yaml" }))).toBe("NotFound");
    } finally {
      await bare.stop();
    }
  });
});

describe("a web page", () => {
  function ask(headers: object, method = "POST") {
    const all = { "content-type": "application/json", authorization: `Bearer ${HARNESS_TOKEN}`, ...headers };
    return new Promise((resolve, reject) => {
      request(`${evaluator.url}/ale.v1.Evaluator/GetInfo`, { method, headers: all }, (reply) =>
        resolve([reply.resume().statusCode, reply.headers["access-control-allow-origin"]]),
      )
        .on("error", reject)
        .end(method === "POST" ? "{}" : undefined);
    });
  }

  test("is served from the evaluator's own origin or an allowed one", async () => {
    expect(evaluator.url).toMatch(/^http:\/\/127\.0\.0\.1:/);
    expect(await ask({ origin: evaluator.url })).toEqual([200, evaluator.url]);
    expect(await ask({ origin: LAB }, "OPTIONS")).toEqual([204, LAB]);
    expect(await ask({ origin: LAB })).toEqual([200, LAB]);
  });

  test.each([
    { origin: "https://other.example" },
    { origin: "null" },
    { origin: "http://127.0.0.1:1" },
    { origin: "http://rebound.example", host: "rebound.example" },
    { host: "127.0.0.1.rebound.example" },
  ])("is refused with %j, even with a token", async (headers) => {
    expect(await ask(headers)).toEqual([403, undefined]);
  });
});

test("hidden seeds are in no reply, log or file, and hidden episodes give up only error classes", async () => {
  const client = await evaluator.submitter("curious");
  const telling = script(
    `export function act(o, c) { console.log("seen", o.qpos[0]); if (c.episode) throw Error("start " + o.qpos[0]); return [10]; }`,
  );
  const batch = await runBatch(client, task({ nEpisodes: 3 }), telling);
  expect(batch.result.faults).toEqual({ "policy-error": 2 });
  const session = await startSession(client, task({}));
  const replies = [batch, await playEpisode(client, session.envId, 10), await client.reset({ envId: session.envId })];
  replies.push(
    await client.step({ envId: session.envId, action: toTensor([1, 2]) }).catch(String),
    await session.attempt(),
  );

  expect(await statusOf(fetchAuditBundle(client, batch.id))).toBe("FailedPrecondition");
  await evaluator.harness.rotateSeeds({ name: "slider" });
  const keys = [];
  for (const id of [batch.id, session.sessionId]) keys.push(JSON.parse(await fetchAuditBundle(client, id)).seed_key);
  const seeds = keys.flatMap((key) => [0, 1, 2].map((episode) => hiddenSeed(key, 0, episode)));
  const shown =
    JSON.stringify(replies) +
    evaluator.output() +
    readFileSync(join(evaluator.folder, "data/evaluator.db-wal"), "latin1");
  expect(new Set(seeds).size).toBe(6);
  for (const secret of [...keys, ...seeds.flatMap((seed) => [String(seed), seed.toString(16)])])
    expect(shown).not.toContain(secret);
  expect(shown).not.toMatch(/(start|seen) -0\.\d/);
});
