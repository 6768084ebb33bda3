import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { linearModel } from "../../src/policy/testing/onnx-model.ts";
import { actionCheck, digestActions } from "../../src/records/audit.ts";
import { signReceipt } from "../../src/records/receipt.ts";
import { verifyOfficialFile } from "../../src/records/verify.ts";
import { readOfficialFile } from "../../src/records/verify-file.ts";
import { GUSTY_FILES } from "../../src/runs/testing/gusty.ts";
import { benchwright, scratchFolder } from "../support/cli.ts";
import { FILES, type Served, serve } from "../support/evaluator.ts";

let evaluator: Served;
let token: string;
const results = {};
const read = (file: string) => readFileSync(join(evaluator.folder, file), "utf8");
const offline = (...args: string[]) => benchwright(["verify", ...args], { cwd: evaluator.folder });

beforeAll(async () => {
  const folder = scratchFolder({
    ...FILES,
    ...GUSTY_FILES,
    "tasks/gusty.yaml": "benchmark: ../gusty.yaml\nn_episodes: 1\n",
    "loud.yaml":
      'scene: gusty.xml\nobservation: [{ type: expr, value: "raw_action^2" }]\nsuccess: { expr: "step > 5" }',
    "tasks/loud.yaml": "benchmark: ../loud.yaml\nn_episodes: 2\n",
    "loud.js": "export const act = (_, { episode, step }) => [episode === 1 && step === 2 ? 1e200 : 0];",
    "tasks/own.yaml": "benchmark: ../rails.yaml\nn_episodes: 3\ntarget: 0.5\n",
    "tasks/served.yaml": "benchmark: guarded\nn_episodes: 2\nenv_config: { goal: 0.15 }\n",
    "net/push.onnx": linearModel([[0]], "tensors/W"),
    "net/tensors/W": new Uint8Array(4),
    "net/push.onnx.yaml": "{ observation: qpos, action_offset: 10 }",
    "tasks/typo.yaml": "benchmark: guarded\nn_episode: 2\n",
    "policy.ts": `export function act(_: unknown, c: { episode: number; step: number }): number[] {
      if (c.episode === 2 && c.step === 3) throw new Error("tired");
      return [c.step === 1 ? -0 : 10];
    }`,
  });
  evaluator = await serve(["guarded.yaml", "--workers", "1"], { folder });
  token = (await evaluator.harness.createToken({ name: "ada" })).token;
  for (const mode of ["batch", "interactive"]) {
    const flags = ["--policy", "policy.ts", "--mode", mode, "--receipt", `${mode}.json`, "--json"];
    results[mode] = await evaluator.cli(["submit", "tasks/own.yaml", ...flags], token);
  }
});
afterAll(() => evaluator.stop());

describe("submit", () => {
  test.each([
    ["batch", "policy-error"],
    ["interactive", "abandoned"],
  ])("sends a task's suite file along, and scores a script in the %s mode", (mode, fault) => {
    expect(results[mode].json()).toMatchObject({
      state: "done",
      mode,
      n_episodes: 6,
      faults: { [fault]: 2 },
      score: 2 / 3,
    });
    expect(results[mode].json().receipt).toEqual(JSON.parse(read(`${mode}.json`)));
    expect("policy_digest" in results[mode].json().receipt).toBe(mode === "batch");
    expect(results[mode].json().receipt.success_rule).toBe("ends_episode");
  });

  test("takes a served benchmark or a challenge by name", async () => {
    const run = await evaluator.cli(["submit", "tasks/served.yaml", "--policy", "policy.ts"], token);
    expect(run.stdout).toMatch(/score +- +the task has no target\nsuccess_rate +1 +95% interval 0.34238 to 1/);
    await evaluator.cli(["challenge", "create", "cup", "tasks/served.yaml"]);
    const entry = await evaluator.cli(["submit", "cup", "--policy", "zero", "--json"], token);
    expect(entry.json().receipt).toMatchObject({
      challenge: "cup",
      policy_digest: "builtin:zero",
      task: { env_config: { goal: 0.15 } },
    });
  });

  test.each([
    [["tasks/typo.yaml", "--policy", "zero"], /typo\.yaml:2:1.*n_episodes/],
    [["tasks/absent.yaml", "--policy", "zero"], /no file tasks\/absent\.yaml/],
    [["cpu", "--policy", "zero"], /neither a task file nor a challenge/],
    [["tasks/served.yaml", "--policy", "planner"], /not available officially/],
    [["tasks/served.yaml", "--policy", "reference"], /declares no reference policy/],
  ])("explains %j", async (args, message) => {
    const run = await evaluator.cli(["submit", ...args], token);
    expect([run.status, run.stdout]).toEqual([1, ""]);
    expect(run.stderr).toMatch(message);
  });

  test("sends a model's external weights along", async () => {
    const { json } = await evaluator.cli(["submit", "tasks/own.yaml", "--policy", "net/push.onnx", "--json"], token);
    // A push reaches the near goal, and the far one is out of reach.
    expect(json()).toMatchObject({ mode: "batch", metrics: { success_rate: 0.5 }, faults: {} });
  });

  test.each(["batch", "interactive"])(
    "tells a policy each new instruction of an episode with events, in the %s mode",
    async (mode) => {
      const flags = ["--policy", "obey.js", "--mode", mode, "--receipt", `gusty-${mode}.json`, "--json"];
      const { json } = await evaluator.cli(["submit", "tasks/gusty.yaml", ...flags], token);
      expect(json()).toMatchObject({ state: "done", metrics: { episode_reward: 200 }, faults: {} });
    },
  );

  test.each(["batch", "interactive"])("charges a policy that overflows a formula, in the %s mode", async (mode) => {
    const flags = ["--policy", "loud.js", "--mode", mode, "--receipt", `loud-${mode}.json`, "--json"];
    const { json } = await evaluator.cli(["submit", "tasks/loud.yaml", ...flags], token);
    expect(json()).toMatchObject({ state: "done", metrics: { success_rate: 0.5 }, faults: { "not-finite": 1 } });
  });

  test("says when the token is missing", async () => {
    expect((await evaluator.cli(["submit", "cup", "--policy", "zero"], "")).stderr).toContain("BENCHWRIGHT_TOKEN");
  });
});

describe("verify", () => {
  test("says that it checked the signature only, until the seeds are rotated", async () => {
    const before = await evaluator.cli(["verify", "batch.json"], token);
    expect([before.status, before.stdout]).toEqual([0, expect.stringMatching(/Signature only.*seed set is retired/s)]);
    await evaluator.cli(["seeds", "rotate", "--all"]);
    for (const receipt of ["interactive.json", "gusty-batch.json", "loud-interactive.json"])
      expect((await evaluator.cli(["verify", receipt, "--json"], token)).json().status).toBe("verified");

    await evaluator.cli(["attempts", "show", results.batch.json().attempt_id, "--audit", "audit.json"], token);
    const { publicKey } = await evaluator.as().getSigningKey({});
    expect((await offline("batch.json", "--audit", "audit.json", "--key", publicKey, "--json")).json()).toMatchObject({
      status: "verified",
      notes: [],
    });
  });

  test("fails with status 1 on a changed action, and names its episode and step", async () => {
    const audit = JSON.parse(read("audit.json"));
    audit.episodes[4].actions[5][0] = 10.000001;
    writeFileSync(join(evaluator.folder, "changed.json"), JSON.stringify(audit));
    const run = await offline("changed.json");
    expect(run.status).toBe(1);
    expect(run.stdout).toContain(
      "FAILED  actions: the action at step 5 of episode 1 of rails/far is not the one that was played",
    );
    expect(run.stdout).toContain("FAILED  episodes: episode 1 of rails/far gives the state hash");
  });

  test("names a changed digit that nothing can be worked out from, by the evaluator's copy", async () => {
    writeFileSync(join(evaluator.folder, "dated.json"), read("batch.json").replace('"time": "2', '"time": "1'));
    const run = await evaluator.cli(["verify", "dated.json"], token);
    expect([run.status, run.stdout]).toEqual([1, expect.stringMatching(/signature: time is "1.* was signed as "2/)]);
  });

  async function problems(change, options = {}) {
    const audit = JSON.parse(read("audit.json"));
    await change(audit);
    const { checks } = await verifyOfficialFile(readOfficialFile(JSON.stringify(audit), "audit.json"), options);
    return checks.flatMap(({ name, problems }) => problems.map((problem) => `${name}: ${problem}`));
  }

  test("accepts a bundle that was saved again with its keys in another order", async () => {
    const reversed = (_, value) =>
      value?.constructor === Object ? Object.fromEntries(Object.entries(value).reverse()) : value;
    expect(await problems((audit) => Object.assign(audit, JSON.parse(JSON.stringify(audit, reversed))))).toEqual([]);
  });

  const UNSIGNED = "signature: the receipt is not as it was signed";
  test.each([
    [
      "the score",
      (audit) => Object.assign(audit.receipt, { score: 0.7666666666666666 }),
      [UNSIGNED, /^score: score is 0.76+ in the receipt, but works out as 0.6+$/],
    ],
    [
      "a member's metric",
      (audit) => Object.assign(audit.receipt.benchmarks[1].metrics, { success_rate: 1 }),
      [UNSIGNED, /^metrics: benchmarks.1.metrics.success_rate is 1/],
    ],
    ["the submitter", (audit) => Object.assign(audit.receipt, { submitter: "bob" }), [UNSIGNED]],
    ["an unknown key", (audit) => Object.assign(audit.receipt, { prize: "gold" }), [UNSIGNED]],
    [
      "the seed key",
      (audit) => Object.assign(audit, { seed_key: audit.seed_key.replace(/.$/, "x") }),
      [/^commitment:/, /^episodes: episode 0 of rails\/near/],
    ],
    ["the episodes", (audit) => audit.episodes.pop(), [/^actions: the bundle has 5 of 6/]],
    [
      "a fault",
      (audit) => delete audit.episodes[2].fault,
      [/^actions: the log/, /episode 2 of rails\/near has not ended/],
    ],
    [
      "the benchmark",
      (audit) => Object.assign(audit.benchmark.files, { "far.yaml": btoa(FILES["far.yaml"].replace("0.9", "0.8")) }),
      [/^benchmark: benchmark_digest/],
    ],
    [
      "an action's check",
      ({ episodes }) => episodes[1].action_checks.fill("00000000", 2, 3),
      [/^actions: the check of step 2 of episode 1 of rails\/near/],
    ],
    [
      "the number of actions",
      ({ episodes }) => episodes[3].actions.pop(),
      [/^actions: episode 0 of rails\/far has 20 steps, but 19 actions/],
    ],
    [
      "an action with its check and digest",
      ({ episodes: [first] }) => {
        first.actions[0][0] = 9;
        first.action_checks[0] = actionCheck([9]);
        first.actions_digest = digestActions(first.actions.flat());
      },
      [/^actions: the log/, /^episodes: episode 0 of rails\/near/],
    ],
  ])("says where %s was changed", async (_, change, expected) => {
    expect(await problems(change)).toEqual(
      expect.arrayContaining(expected.map((pattern) => expect.stringMatching(pattern))),
    );
  });

  test("catches a false metric that was signed, and a signer who is not the evaluator", async () => {
    const pair = await crypto.subtle.generateKey("Ed25519", true, ["sign", "verify"]);
    const publicKey = Buffer.from(await crypto.subtle.exportKey("raw", pair.publicKey)).toString("hex");
    const forge = async (audit) => {
      const metrics = { ...audit.receipt.metrics, success_rate: 0.5 };
      audit.receipt = await signReceipt(
        { ...audit.receipt, metrics, score: 1 },
        { privateKey: pair.privateKey, publicKey },
      );
    };
    expect(await problems(forge, { key: results.batch.json().receipt.public_key })).toEqual([
      `key: it is signed by ${publicKey}`,
      "metrics: metrics.success_rate is 0.5 in the receipt, but works out as 0.3333333333333333",
    ]);
  });

  test.each([
    ["{", "is not JSON"],
    ["[]", "neither a receipt"],
    ['{"kind": "receipt", "format": 2}', "Update Benchwright"],
    ['{"kind": "audit-bundle", "format": 2}', "Update Benchwright"],
    ['{"kind": "receipt", "format": 1}', "damaged at attempt"],
  ])("refuses %s", (text, message) => {
    expect(() => readOfficialFile(text, "r.json")).toThrow(message);
  });
});
