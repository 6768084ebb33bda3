import { expect, test } from "vitest";
import { openBenchmark } from "../catalog/open.ts";
import { memorySource, textFiles } from "../files/file-source.ts";
import { runInThisThread } from "./practice.ts";
import { SLIDER_SCENE } from "./testing/slider.ts";

const HELD = "{joint_above: [rail, -1]}";
const specOf = (rules: string) =>
  `scene: slider.xml\nmax_steps: 150\ninit_state: [{randomize: {type: uniform, joint: rail, low: -0.1, high: 0.1}}]\n${rules}`;

async function run(texts: Record<string, string>, policy: object = { kind: "zero" }) {
  const benchmark = await openBenchmark("b.yaml", memorySource(textFiles({ "slider.xml": SLIDER_SCENE, ...texts })));
  return (await runInThisThread(benchmark, {}, policy as never, { episodes: 6, seed: 3 })).result;
}

test.each([
  [
    `success: ${HELD}`,
    "success-at-reset",
    /^joint_above\(rail, -1\) already holds at reset .* in 6 of 6 episodes, such as seed 3\./,
  ],
  [`failure: ${HELD}`, "failure-at-reset", /one step to get out/],
  [`success: ${HELD}\nfailure: ${HELD}`, "failure-at-reset", /one step to get out/],
  [`success: {hold: {joint_above: [rail, -1], steps: 3}}`, "success-at-reset", /only has to last/],
  [`success: {hold: {joint_above: [rail, -1], steps: 120}}`, "success-at-reset", /only has to last/],
])("a run warns of %j", async (rules, code, message) => {
  expect((await run({ "b.yaml": specOf(rules) })).warnings).toEqual([
    { code, message: expect.stringMatching(message) },
  ]);
});

test("a goal yet to be reached, or one that a policy keeps up for long, draws no warning", async () => {
  expect((await run({ "b.yaml": specOf("success: {joint_above: [rail, 0.5]}") })).warnings).toEqual([]);
  const balancing = { "b.yaml": specOf(`success: {hold: {joint_above: [rail, -1], steps: 120}}`) };
  expect(await run(balancing, { kind: "object", policy: { act: () => [0.1] } })).toMatchObject({
    n_success: 6,
    warnings: [],
  });
});

test("it counts the episodes that were decided, and names a suite's member", async () => {
  const { warnings, episodes } = await run({
    "b.yaml": "name: pair\nbenchmarks: {fair: fair.yaml, half: half.yaml}",
    "fair.yaml": specOf("success: {joint_above: [rail, 0.5]}"),
    "half.yaml": specOf("success: {joint_above: [rail, 0]}"),
  });
  const free = episodes.filter(({ success }) => success);
  expect(free.length).toBeLessThan(6);
  expect(warnings).toHaveLength(1);
  expect(warnings[0].message).toMatch(
    new RegExp(`^\\S*half: .* in ${free.length} of 6 episodes, such as seed ${free[0].seed}\\.`),
  );
});
