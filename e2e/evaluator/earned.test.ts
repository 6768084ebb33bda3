import { readFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { SLIDER_SCENE, SLIDER_SPEC } from "../../src/runs/testing/slider.ts";
import type { EvaluatorClient } from "../../src/wire/client.ts";
import { scratchFolder } from "../support/cli.ts";
import {
  encodeFiles,
  FILES,
  PUSH,
  runBatch,
  type Served,
  script,
  serve,
  startSession,
  task,
} from "../support/evaluator.ts";

const EASY = SLIDER_SPEC.replace("0.2]", "-1]");
const REFERENCE = 'import { force } from "./force.js";\nexport const act = () => [force];\n';
const FORCE = "export const force = 10;\n";
let evaluator: Served;
beforeAll(async () => {
  const folder = scratchFolder({
    ...FILES,
    "solved.yaml": `${SLIDER_SPEC.replace("name: slider", "name: solved")}reference_policy: reference.js\n`,
    "reference.js": REFERENCE,
    "force.js": FORCE,
    "mine/slider.yaml": EASY,
    "mine/slider.xml": SLIDER_SCENE,
    "mine/task.yaml": "benchmark: slider.yaml\nn_episodes: 2\ntarget: 1\n",
  });
  evaluator = await serve(["slider.yaml", "guarded.yaml", "rails.yaml", "solved.yaml", "--workers", "1"], { folder });
});
afterAll(() => evaluator.stop());

const own = (spec: string) =>
  task({
    benchmark: "",
    benchmarkFiles: { entry: "mine.yaml", files: encodeFiles({ "mine.yaml": spec, "slider.xml": SLIDER_SCENE }) },
  });
const receiptOf = (attempt) => JSON.parse(attempt.result.receiptJson);

describe("a benchmark's origin", () => {
  test("is served only with the served name and digest", async () => {
    const client = await evaluator.submitter("origins");
    const subjects = [task({}), task({ benchmark: "rails/near" }), own(`# A copy.\n${SLIDER_SPEC}`), own(EASY)];
    const attempts = await Promise.all(subjects.map((subject) => runBatch(client, subject, { builtin: "zero" })));
    expect(attempts.map((attempt) => [attempt.origin, attempt.result.origin, receiptOf(attempt).origin])).toEqual(
      ["served", "served", "served", "submitted"].map((origin) => [origin, origin, origin]),
    );
  });

  test("is said, with the other terms, by submit, attempts and verify", async () => {
    const { token } = await evaluator.harness.createToken({ name: "lookalike" });
    const submitted = await evaluator.cli(
      ["submit", "mine/task.yaml", "--policy", "zero", "--receipt", "r.json"],
      token,
    );
    const receipt = JSON.parse(readFileSync(join(evaluator.folder, "r.json"), "utf8"));
    const [shown, verified, listed] = await Promise.all([
      evaluator.cli(["attempts", "show", receipt.attempt.id, "--json"], token),
      evaluator.cli(["verify", "r.json"], token),
      evaluator.cli(["attempts", "list"], token),
    ]);
    for (const { stdout } of [submitted, verified]) {
      expect(stdout).toContain(`Official: slider (submitted), batch, 2 hidden episodes, by lookalike

benchmark   slider, submitted with the task; not one that the evaluator serves
digest      ${receipt.benchmark_digest}
env_config  metric: "success_rate"
target      1
challenge   none
episodes    2
policy      builtin:zero
try         1
`);
    }
    expect(shown.json()).toMatchObject({ origin: "submitted", target: 1, benchmark_digest: receipt.benchmark_digest });
    expect(listed.stdout).toMatch(
      new RegExp(`slider +submitted .* ${receipt.benchmark_digest.slice(0, 12)} +builtin:zero`),
    );
  });
});

describe("the reference policy in a challenge", () => {
  const subject = { case: "challenge" as const, value: "cup" };
  let ada: EvaluatorClient;
  beforeAll(async () => {
    ada = await evaluator.submitter("ada");
    const challenge = { name: "cup", quota: 1, task: task({ benchmark: "solved", target: 1 }).value };
    await evaluator.harness.createChallenge({ challenge });
  });
  const files = (texts, entry = "") => ({ entry, files: encodeFiles({ "force.js": FORCE, ...texts }) });

  test.each([
    ["by name", { builtin: "reference" }],
    ["as a file", files({ "reference.js": REFERENCE }, "reference.js")],
    ["renamed, in a folder", files({ "policy.ts": REFERENCE, "notes.txt": "Mine." })],
    ["with other line ends and a BOM", files({ "policy.js": `\ufeff${REFERENCE.trim().replaceAll("\n", "\r\n")}` })],
    ["behind an import", files({ "policy.js": 'export * from "./a.js";', "a.js": REFERENCE })],
  ])("is refused %s", async (_, policy) => {
    await expect(ada.submit({ subject, policy })).rejects.toThrow(/reference policy.* so cup refuses it/);
  });

  test("is refused by the command that would play it in a session", async () => {
    const play = (policy) => evaluator.cli(["submit", "cup", "--policy", policy, "--mode", "interactive", "--json"]);
    for (const run of await Promise.all(["reference", "reference.js"].map(play)))
      expect(run.json()).toMatchObject({ code: "reference-policy" });
  });

  test("is taken for a plain task, and its helper in any policy", async () => {
    const plain = await runBatch(ada, task({ benchmark: "solved", target: 1 }), { builtin: "reference" });
    const half = 'import { force } from "./force.js"; export const act = (_, c) => [c.episode * force];';
    const entered = await runBatch(ada, subject, files({ "policy.js": half }));
    expect([plain.result.score, entered.result.score, entered.unranked]).toEqual([1, 0.5, false]);
  });

  test("is an unranked baseline from the organiser, on a board that gives its terms", async () => {
    const baseline = await runBatch(evaluator.harness, subject, { builtin: "reference" });
    expect((await runBatch(evaluator.harness, subject, files({ "policy.js": REFERENCE }))).unranked).toBe(true);
    const board = await ada.getLeaderboard({ challenge: "cup" });
    expect(board).toMatchObject({
      origin: "served",
      entries: [{ rank: 1, submitter: "ada", score: 0.5 }],
      baselines: [{ rank: 0, score: 1, attemptId: baseline.id }],
    });
    const [head, first, last] = board.csv.split("\r\n");
    const terms = `cup,batch,solved,served,${board.benchmarkDigest},"{""metric"":""success_rate""}",1,2`;
    expect(head).toContain(
      "entry,policy_digest,challenge,mode,benchmark,origin,benchmark_digest,env_config,target,n_episodes",
    );
    expect(first).toContain(`,ranked,${board.entries[0].policyDigest},${terms}`);
    expect(last).toMatch(/^,harness,1,.*,baseline,builtin:reference:/);
    expect((await evaluator.cli(["challenge", "leaderboard", "cup"])).stdout).toMatch(
      /solved, served by the evaluator\n(.*\n)+1 +ada .*\nbaseline +harness /,
    );
  });
});

describe("an attempt's number", () => {
  const numberOf = async (client, subject) => receiptOf(await runBatch(client, subject, script(PUSH))).attempt.number;

  test("counts on through other choices, lengths and files of the same name, once each", async () => {
    const client = await evaluator.submitter("persistent");
    const guarded = [0.2, 0.20000000000000004].map((goal) => task({ benchmark: "guarded", envConfig: { goal } }));
    const sliders = [
      task({}),
      task({ envConfig: { junk: 1 } }),
      task({ nEpisodes: 1 }),
      own(`${SLIDER_SPEC}# Again.`),
      own(EASY),
    ];
    const numbers = async (subjects) => (await Promise.all(subjects.map((each) => numberOf(client, each)))).sort();
    expect([await numbers(guarded), await numbers(sliders)]).toEqual([
      [1, 2],
      [1, 2, 3, 4, 5],
    ]);
  });

  test("counts a suite's tries for its members, and theirs for it", async () => {
    const client = await evaluator.submitter("suites");
    const numbers = [];
    for (const benchmark of ["rails/near", "rails/far", "rails", "rails/near"])
      numbers.push(await numberOf(client, task({ benchmark })));
    expect(numbers).toEqual([1, 1, 3, 3]);
  });

  test("counts a try that was refunded, but none that met no hidden episode", async () => {
    let served = await serve();
    const { token } = await served.harness.createToken({ name: "unlucky" });
    await runBatch(served.as(token), task({}), script("syntax error"));
    await startSession(served.as(token), task({}));
    const before = await numberOf(served.as(token), task({}));
    await served.stop();
    served = await serve(undefined, { folder: served.folder });
    const after = await numberOf(served.as(token), task({})).finally(() => served.stop());
    expect([before, after]).toEqual([2, 3]);
  });
});

test("tasks of different lengths share no seeds, and equal ones stay paired", async () => {
  const client = await evaluator.submitter("subtractor");
  const choices = [
    { nEpisodes: 1 },
    { nEpisodes: 2 },
    { nEpisodes: 2, target: 0.5, envConfig: { metric: "episode_reward" } },
  ];
  const [short, long, twin] = await Promise.all(
    choices.map(async (choice) => {
      const { id } = await runBatch(client, task(choice), script(PUSH));
      const { episodes } = await evaluator.harness.getAttempt({ attemptId: id, withEpisodes: true });
      return episodes.map(({ stateHash }) => stateHash);
    }),
  );
  expect(long).not.toContain(short[0]);
  expect(twin).toEqual(long);
});

test("a file under another name has its tries counted apart, and so shares no seeds", async () => {
  const client = await evaluator.submitter("renamer");
  const [a, b] = await Promise.all(
    ["a.yaml", "b.yaml"].map(async (entry) => {
      const files = encodeFiles({ [entry]: SLIDER_SPEC.replace("name: slider\n", ""), "slider.xml": SLIDER_SCENE });
      return receiptOf(await runBatch(client, task({ benchmark: "", benchmarkFiles: { entry, files } }), script(PUSH)));
    }),
  );
  expect([b.benchmark_digest, a.attempt.number, b.attempt.number]).toEqual([a.benchmark_digest, 1, 1]);
  expect(b.seed_commitment).not.toBe(a.seed_commitment);
});
