import { expect, test } from "vitest";
import { lintFile } from "../catalog/lint.ts";
import { AIMLESS_FILES, SLIDER_SPEC } from "../runs/testing/slider.ts";
import { episodesCsv, summaryCsv } from "../studies/report/csv.ts";
import { summarizeStudy } from "../studies/summary.ts";
import { playFiles, sourceOf } from "../studies/testing/lab.ts";

test("a study gives no rate of success, and no difference in it, where none is defined", async () => {
  const study = "benchmarks: [aimless.yaml, mixed.yaml]\npolicies: { idle: zero, push: push.js }\nn_episodes: 2";
  const { plan, results } = await playFiles({ ...AIMLESS_FILES, "study.yaml": study });
  const { rows, differences, warnings } = summarizeStudy(plan, results);
  const values = ({ cells }) => cells.map(({ value }) => value);
  expect([...rows, ...rows[1].members].map(values)).toEqual([
    [null, null],
    [null, null],
    [0, 1],
    [null, null],
  ]);
  expect(differences).toEqual([]);
  const { success_rule, benchmarks } = results[3].result;
  expect([success_rule, ...benchmarks.map((member) => member.success_rule)]).toEqual(["none", "ends_episode", "none"]);
  expect(warnings).toContainEqual(expect.stringContaining("mixed/aimless defines no success"));
  expect(summaryCsv(plan, results)).toMatch(/^push,mixed.*",4,,,,,/m);
  expect(episodesCsv(plan, results)).toMatch(/mixed\/slider,.*,true,false,/);
  expect(episodesCsv(plan, results)).not.toMatch(/aimless,.*,false,false,/);
});

const SHARE = `${SLIDER_SPEC}metrics:
  near: { desc: Came near, direction: higher, condition: { joint_above: [rail, 0.1] } }
  steps_near: { desc: Steps spent near, direction: higher, aggregate: sum, condition: { joint_above: [rail, 0.1] } }
`;

test.each([
  ["aimless.yaml, target: 1", ["unreachable-target"]],
  ["mixed.yaml, target: 1", ["unreachable-target"]],
  ["aimless.yaml", []],
  ["aimless.yaml, target: 50, env_config: { metric: episode_reward }", []],
  ["share.yaml, target: 50, env_config: { metric: near }", ["unreachable-target"]],
  ["shares.yaml, target: 50, env_config: { metric: near }", ["unreachable-target"]],
  ["shares.yaml, target: 1, env_config: { metric: near }", []],
  ["share.yaml, target: 5, env_config: { metric: steps_near }", []],
  ["bounded.yaml, target: 50", ["unreachable-target"]],
  ["thrice.yaml, target: 0.7, env_config: { metric: episode_reward }", []],
  ["thrice.yaml, target: 0.71, env_config: { metric: episode_reward }", ["unreachable-target"]],
])("lint of a task on %s", async (text, codes) => {
  const files = sourceOf({
    ...AIMLESS_FILES,
    "share.yaml": SHARE,
    "shares.yaml": "benchmarks: { a: share.yaml, b: share.yaml }",
    "bounded.yaml": `${SLIDER_SPEC}metric_menu: { success_rate: { best: 100 }, episode_reward: { best: 0.7 } }`,
    "thrice.yaml": "benchmarks: { a: bounded.yaml, b: bounded.yaml, c: bounded.yaml }",
    "task.yaml": `{ n_episodes: 1, benchmark: ${text} }`,
  });
  const { diagnostics } = await lintFile(files, "task.yaml");
  expect(diagnostics.map(({ severity, code }) => `${severity} ${code}`)).toEqual(codes.map((code) => `error ${code}`));
});
