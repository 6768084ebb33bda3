import { describe, expect, it } from "vitest";
import { BUNDLED_SPECS } from "../catalog/built-in.ts";
import { lintFile } from "../catalog/lint.ts";
import { openBenchmark } from "../catalog/open.ts";
import { checkBenchmark, checkOpened } from "./check.ts";
import { brief, findingsOf, HEALTHY, SCENE, sourceOf } from "./testing/rig.ts";

const guided = { reference_policy: "right.ts" };

it.each([...BUNDLED_SPECS.keys()])("finds nothing in %s", async (name) => {
  const { files, trials } = await checkBenchmark(name, sourceOf({}), { depth: "full" });
  expect(files).toEqual([{ file: BUNDLED_SPECS.get(name), kind: "spec", diagnostics: [] }]);
  expect(trials.map(({ policy }) => policy)).toEqual(["zero", "random", "reference"]);
});

describe("episodes", () => {
  it("lets the planner vouch for a benchmark with no reference policy", async () => {
    const { files, trials } = await checkBenchmark("s.yaml", sourceOf({ "s.yaml": HEALTHY }), { depth: "full" });
    expect(files[0].diagnostics).toEqual([]);
    expect(trials.at(-1)).toEqual({ benchmark: "s", policy: "planner", n_episodes: 1, n_success: 1 });
  });

  it("finds a goal that gravity meets", async () => {
    const init_state = [{ randomize: { type: "uniform", body: "ball", low: [0, 1, 0.5], high: [0, 1, 0.6] } }];
    const found = await findingsOf({ init_state, success: { all: [{ body_below_z: ["ball", 0.1] }] } }, "quick");
    expect(brief(found)).toEqual([
      "error idle-succeeds success.all.0.body_below_z",
      "error random-succeeds success.all.0.body_below_z",
    ]);
    expect(found[0].message).toContain("all 10 episodes");
  });

  it("finds a goal that luck meets", async () => {
    const found = await findingsOf({ success: { joint_above: ["rail", 0.11] } }, "quick");
    expect(brief(found)).toEqual(["warning random-succeeds success.joint_above"]);
  });

  it("tells a scene that diverges by itself from one that actions break", async () => {
    const stiff = { "scene.xml": SCENE.replace('range="-1 1" damping="10"', 'stiffness="1e7"') };
    const success = { body_above_z: ["ball", 1] };
    expect(brief(await findingsOf({ success }, "full", stiff))).toEqual(["error unstable scene"]);
    const strong = { "scene.xml": SCENE.replace('gear="10"', 'gear="1e13"') };
    expect(brief(await findingsOf({ success }, "quick", strong))).toEqual(["warning unstable scene"]);
  });

  it("blames the term that pays a failing episode more", async () => {
    const dense_reward = [{ joint_progress: ["rail"] }, { constant: [1] }];
    const found = await findingsOf({ ...guided, dense_reward }, "quick");
    expect(brief(found)).toEqual(["warning reward-disagrees dense_reward.1.constant"]);
    expect(found[0].message).toContain("add a bonus for success");
    const bonus = { indicator: { condition: { joint_above: ["rail", 0.6] }, weight: 100 } };
    expect(await findingsOf({ ...guided, dense_reward: [...dense_reward, bonus] }, "quick")).toEqual([]);
  });

  it("names the clause that came least close, and only once the planner has tried", async () => {
    const success = { all: [{ joint_above: ["rail", 0.9] }, { body_above_z: ["ball", 0.25] }] };
    const spec = { ...guided, max_steps: 20, success };
    const found = await findingsOf(spec, "full");
    expect(brief(found)).toEqual(["warning unsolved success.all.1.body_above_z"]);
    expect(found[0].message).toContain("body_above_z(ball, 0.25) came least close: at best it was 0.2 m short.");
    expect(await findingsOf(spec, "quick")).toEqual([]);
  });

  it("does not send the planner after a goal that is proved unreachable", async () => {
    const found = await findingsOf({ success: { joint_above: ["rail", 2] } }, "full");
    expect(brief(found)).toEqual(["error unreachable success.joint_above"]);
  });

  it("reports a reference policy that never succeeds where the planner does", async () => {
    const found = await findingsOf({ reference_policy: "left.ts" }, "full");
    expect(brief(found)).toEqual(["warning bad-policy reference_policy"]);
    expect(found[0].message).toContain("none of 10 episodes");
  });

  it("keeps its findings on a scene without actuators", async () => {
    const bare = { "scene.xml": SCENE.replace(/<actuator>.*<\/actuator>/, "") };
    const found = await findingsOf({ ...guided, init_state: undefined }, "full", bare);
    expect(found.map(({ code }) => code)).toEqual(["no-robot", "no-variation"]);
  });

  it("asks no success of a benchmark that is scored by reward alone", async () => {
    expect(await findingsOf({ success: undefined, metric_name: "episode_reward" }, "full")).toEqual([]);
  });

  it.each([
    ["export const act = () => [1, 2];", "warning"],
    ["export const move = () => [1];", "error"],
  ])("reports the reference policy %s", async (script, severity) => {
    const found = await findingsOf(guided, "quick", { "right.ts": script });
    expect(brief(found)).toEqual([`${severity} bad-policy reference_policy`]);
  });

  it.each(["starts", "zero", "random", "reference", "planner"])("is cancelled during %s", async (stage) => {
    const stop = new AbortController();
    const seen = [];
    const onProgress = (progress) => seen.push(progress.stage) && progress.stage === stage && stop.abort();
    const source = sourceOf({ "s.yaml": { ...HEALTHY, reference_policy: "left.ts" } });
    const checking = checkBenchmark("s.yaml", source, { depth: "full", signal: stop.signal, onProgress });
    await expect(checking).rejects.toMatchObject({ name: "AbortError" });
    expect(seen.indexOf(stage)).toBe(seen.length - 1);
  });
});

describe("places", () => {
  const beyond = "success:\n  all:\n    - joint_above: [rail, 2]\n";
  const suite = sourceOf({
    "lab/kitchen.suite.yaml":
      "benchmarks: { far: tasks/far.yaml, fine: fine.yaml }\ndefaults:\n  scene: ../scene.xml\n  init_state: []\n",
    "lab/tasks/far.yaml": beyond,
    "lab/fine.yaml": { ...HEALTHY, scene: undefined },
  });
  const places = ({ files }) =>
    files.map(({ file, kind, diagnostics }) => [
      file,
      kind,
      ...diagnostics.map((d) => `${d.code} ${d.line}:${d.column}`),
    ]);
  const [inSuite, inMember] = [
    ["lab/kitchen.suite.yaml", "suite", "no-variation 4:3"],
    ["lab/tasks/far.yaml", "spec", "unreachable 3:7"],
  ];

  it("puts a member's finding in its file, and a default's on the default", async () => {
    const result = await checkBenchmark("lab/kitchen.suite.yaml", suite, { depth: "starts" });
    expect(places(result)).toEqual([inSuite, inMember, ["lab/fine.yaml", "spec"]]);
  });

  it("checks one member by its address", async () => {
    expect(places(await checkBenchmark("lab/kitchen/far", suite, { depth: "starts" }))).toEqual([inSuite, inMember]);
  });

  it("goes by name where there is no file", async () => {
    const member = await openBenchmark("lab/kitchen/far", suite);
    expect(places(await checkOpened({ ...member, bundle: undefined }, undefined, { depth: "starts" }))).toEqual([
      ["kitchen/far", "benchmark", "unreachable 1:1", "no-variation 1:1"],
    ]);
  });

  it("gives a file that does not lint its lint diagnostics", async () => {
    const source = sourceOf({ "s.yaml": { ...HEALTHY, success: { joint_above: ["rial", 2] } } });
    const { files } = await checkBenchmark("s.yaml", source, { depth: "full" });
    expect(files).toEqual([await lintFile(source, "s.yaml")]);
    expect(brief(files[0].diagnostics)).toEqual(["error unknown-name success.joint_above.0"]);
  });
});
