import { beforeAll, describe, expect, test } from "vitest";
import { createLanguageService } from "../catalog/language-service.ts";
import { lintFile } from "../catalog/lint.ts";
import { openBenchmark } from "../catalog/open.ts";
import { readPolicy } from "../policy/read-policy.ts";
import { memoryStore } from "../runs/episode-store.ts";
import { runInThisThread } from "../runs/practice.ts";
import { compareResults } from "../scoring/compare.ts";
import { summarizeStudy } from "./summary.ts";
import { PUSH, playFiles, STUDY, STUDY_FILES, sourceOf } from "./testing/lab.ts";
import { differenceRows } from "./wording.ts";

describe("a study of 3 policies, 4 benchmarks and a 5-point sweep", () => {
  const store = memoryStore();
  let first: Awaited<ReturnType<typeof playFiles>>;
  beforeAll(async () => {
    first = await playFiles({}, { store });
  });

  test("gives, cell by cell, the results of single runs", async () => {
    const files = sourceOf();
    const rows = [
      ["slider.yaml"],
      ["far.yaml"],
      ["rails.yaml"],
      ...[0.4, 0.05, 0.1, 0.2, 0.3].map((goal) => ["goal.yaml", { goal }]),
    ];
    const singles = [];
    for (const [name, chosen] of rows)
      for (const policy of ["zero", "random", "push.js"]) {
        const envConfig = { ...chosen, metric: "success_rate" };
        const options = { episodes: 4, seed: 3 };
        singles.push(
          await runInThisThread(await openBenchmark(name, files), envConfig, await readPolicy(policy, files), options),
        );
      }
    expect(first.results).toEqual(singles.map(({ result }) => ({ result })));
    expect(first.played).toBe(9 * 3 * 4);
  });

  test.each([
    ["nothing", {}, 0],
    ["a comment in a spec", { "far.yaml": `# far\n${STUDY_FILES["far.yaml"]}` }, 0],
    ["a policy's name", { "study.yaml": STUDY.replace("idle:", "still:") }, 0],
    ["a policy's file", { "push.js": PUSH.replace("5", "6") }, 36],
    [
      "a policy more, under two names",
      { "study.yaml": STUDY.replace("idle:", "a: b.js, b: b.js, idle:"), "b.js": PUSH.replace("5", "7") },
      36,
    ],
    ["a point more", { "study.yaml": STUDY.replace("0.4,", "0.4, 0.5,") }, 12],
    ["an episode more", { "study.yaml": STUDY.replace("n_episodes: 4", "n_episodes: 5") }, 27],
    ["a spec", { "goal.yaml": STUDY_FILES["goal.yaml"].replace("max_steps: 20", "max_steps: 5") }, 60],
    ["the seed", { "study.yaml": STUDY.replace("seed: 3", "seed: 4").replace("n_episodes: 4", "n_episodes: 1") }, 27],
  ])("after a change of %s, plays only what that changes", async (_, changes, episodes) => {
    expect((await playFiles(changes, { store })).played).toBe(episodes);
  });

  test("has a table, the differences that compare gives, a curve and its failures", () => {
    const { rows, differences, comparisons, curves, failures } = summarizeStudy(first.plan, first.results);
    expect(rows.map(({ label }) => label).slice(1, 4)).toEqual(["far", "rails", "goal (goal = 0.4)"]);
    expect(rows[0].cells.map(({ value }) => value)).toEqual([0, 0, 1]);
    expect(rows[2].members.map(({ label, cells }) => [label, cells[2].value])).toEqual([
      ["rails/near", 1],
      ["rails/far", 0],
    ]);
    const { difference, ci, p_value } = compareResults(first.results[0].result, first.results[2].result).success;
    expect(comparisons).toBe(24);
    expect(differences[1]).toMatchObject({
      a: "idle",
      b: "push",
      difference,
      ci,
      p_value,
      p_adjusted: 1,
      better: null,
    });
    expect(differences[1].episodes_needed).toBe(12);
    expect(curves).toMatchObject([{ parameter: "goal", values: [0.05, 0.1, 0.2, 0.3, 0.4], rows: [4, 5, 6, 7, 3] }]);
    expect(failures.filter(({ benchmark }) => benchmark === "goal")).toMatchObject([
      {
        cause: expect.stringContaining("0.4) never held. (Or"),
        policies: [{ count: 20, played: 20 }, {}, { policy: "push" }],
      },
    ]);
    const lost = first.results.reduce((total, { result }) => total + result.n_episodes - result.n_success, 0);
    expect(failures.reduce((total, { count }) => total + count, 0)).toBe(lost);
  });

  test("can be summarized while it fills in", () => {
    const { rows, differences } = summarizeStudy(first.plan, first.results.slice(0, 2));
    expect(rows[0].cells.map(({ n_episodes }) => n_episodes)).toEqual([4, 4, 0]);
    expect(differences).toHaveLength(1);
  });
});

const studyOf = (benchmarks: string, policies = "{ a: zero }", more = "") => ({
  "study.yaml": `benchmarks: [${benchmarks}]\npolicies: ${policies}\nn_episodes: 12\n${more}`,
});

test("a cell that fails or only faults has no value, and the others go on", async () => {
  const { plan, results } = await playFiles({
    ...studyOf("slider.yaml", "{ broken: broken.js, throws: throws.js, a: zero, b: push.js }", "baseline: a"),
    "broken.js": "export default {",
    "throws.js": "export default { act() { throw new Error('no'); } };",
  });
  expect(results.map(({ error }) => error?.code)).toEqual(["bad-policy", "all-episodes-faulted", undefined, undefined]);
  const { rows, differences, warnings } = summarizeStudy(plan, results);
  expect(rows[0].cells.map(({ value }) => value)).toEqual([null, null, 0, 1]);
  expect(differences).toMatchObject([
    { a: "a", b: "b", p_adjusted: expect.closeTo(6 / 4096, 9), better: "b", episodes_needed: null },
  ]);
  expect(warnings).toHaveLength(2);
});

test("a row is shown and compared on its own metric, in that metric's direction", async () => {
  const row = "{ benchmark: slider.yaml, env_config: { metric: episode_length } }";
  const { plan, results } = await playFiles({ ...studyOf(row, "{ a: zero, b: $benchmark.js }"), "slider.js": PUSH });
  const { rows, differences } = summarizeStudy(plan, results);
  expect(rows[0]).toMatchObject({
    direction: "lower",
    cells: [{ value: 20, ci: [20, 20] }, { value: results[1].result.avg_steps }],
  });
  expect(differences).toMatchObject([{ better: "b", difference: expect.closeTo(results[1].result.avg_steps - 20) }]);
});

test("a benchmark that is listed for two metrics has its failures counted once, and its differences told apart", async () => {
  const rows = "slider.yaml, { benchmark: slider.yaml, env_config: { metric: episode_length } }";
  const { plan, results } = await playFiles(studyOf(rows, "{ a: zero, b: random }"));
  const summary = summarizeStudy(plan, results);
  expect(summary.failures[0].policies[0]).toMatchObject({ count: 12, played: 12 });
  expect(differenceRows(summary).map(([label]) => label)).toEqual(["slider, success_rate", "slider, episode_length"]);
});

test("a changed reference policy plays again, though the digest stays", async () => {
  const store = memoryStore();
  const files = {
    ...studyOf("slider.yaml", "{ a: reference }"),
    "slider.yaml": `${STUDY_FILES["slider.yaml"]}reference_policy: push.js`,
  };
  await playFiles(files, { store });
  expect((await playFiles({ ...files, "push.js": PUSH.replace("5", "0") }, { store })).played).toBe(12);
});

test.each([
  [studyOf("slider.yaml, gymnasium:CartPole-v1"), []],
  [
    studyOf("slidr.yaml, none.py:A", "{ a: zer }"),
    ["missing-file benchmarks.0", "missing-file benchmarks.1", "unknown-policy policies.a"],
  ],
  [studyOf("{ benchmark: goal.yaml, sweep: { goal: [0.1, 7] } }"), ["illegal-value benchmarks.0.sweep.goal.1"]],
  [studyOf("{ benchmark: goal.yaml, sweep: { gaol: [0.1, 0.2] } }"), ["unknown-key benchmarks.0.sweep.gaol"]],
  [studyOf("{ benchmark: goal.yaml, sweep: { goal: [0.1, 0.1] } }"), ["repeated-item benchmarks.0.sweep.goal.1"]],
  [studyOf("{ benchmark: goal.yaml, sweep: { goal: 0.1 } }"), ["bad-sweep benchmarks.0.sweep.goal"]],
  [studyOf("{ benchmark: slider.yaml, sweep: { goal: [1, 2] } }"), ["no-effect benchmarks.0.sweep.goal"]],
  [studyOf("slider.yaml, slider.yaml"), ["repeated-item benchmarks.1"]],
  [studyOf("slider.yaml, { benchmark: goal.yaml, name: slider }"), ["name-taken benchmarks.1"]],
  [
    studyOf("slider.yaml", "{ a: reference }", "baseline: b"),
    ["no-reference-policy policies.a", "unknown-name baseline"],
  ],
  [studyOf(`{ benchmark: goal.yaml, sweep: { a: &a [${[...Array(99).keys()]}], b: *a } }`), ["too-large benchmarks"]],
])("lint of %j", async (files, expected) => {
  const { kind, diagnostics } = await lintFile(sourceOf(files), "study.yaml");
  expect([kind, ...diagnostics.map(({ code, path }) => `${code} ${path.join(".")}`)]).toEqual(["study", ...expected]);
});

test.each([
  ["benchmarks: [slider.yaml, |]", "reach"],
  ["benchmarks: [reach, { benchmark: goal.yaml, sweep: { | } }]", "goal"],
  ["baseline: |", "mine"],
  ["benchmarks: []\n|", "seed"],
])("completion in %j offers %s", async (marked, label) => {
  const text = `policies: { mine: zero }\nn_episodes: 1\n${marked}`;
  const lines = text.slice(0, text.indexOf("|")).split("\n");
  const service = createLanguageService(sourceOf({ "study.yaml": text.replace("|", "") }));
  const offered = await service.complete("study.yaml", { line: lines.length, column: lines.at(-1).length + 1 });
  expect(offered.map((each) => each.label)).toContain(label);
});
