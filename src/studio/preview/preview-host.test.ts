import { describe, expect, test } from "vitest";
import { resolveConfig } from "../../catalog/env-config.ts";
import { openBenchmark, openBundle } from "../../catalog/open.ts";
import { listBenchmarks } from "../../catalog/registry.ts";
import { memorySource, textFiles } from "../../files/file-source.ts";
import { POSE_WIDTH } from "../../physics/visuals/visuals.ts";
import { EpisodeRunner } from "../../runs/episode-runner.ts";
import { clausesAt, toneOf } from "./clause-state.ts";
import { PreviewHost } from "./preview-host.ts";
import { explain } from "./verdict.ts";

/** A puck of 1 kg on a frictionless rail, and a post that each start places. */
const SCENE = `<mujoco><option gravity="0 0 0" timestep="0.01"/><worldbody>
  <body name="puck"><joint name="rail" type="slide" axis="1 0 0"/><geom size=".05" mass="1"/></body>
  <body name="post" pos="0 1 0"><geom size=".05"/></body></worldbody>
  <actuator><motor name="push" joint="rail" ctrlrange="-1 1"/></actuator></mujoco>`;
const START = "init_state: [{randomize: {type: uniform, body: post, low: [-1, 1, 0], high: [1, 1, 0]}}]";
const FAR = "success: {joint_above: [rail, 5]}";
const ZERO = { kind: "policy", seed: 3, policy: { kind: "zero" }, policyId: 0 };

function script(text: string) {
  return { ...ZERO, policy: { kind: "script", entry: "p.js", files: textFiles({ "p.js": text }) }, policyId: 1 };
}
const PUSH = script("export const act = () => [1]");

async function subjectOf(clauses: string, scene = SCENE) {
  const spec = `name: rail\nscene: scene.xml\nmax_steps: 50\n${START}\n${clauses}`;
  const { bundle, digest } = await openBenchmark(
    "rail.yaml",
    memorySource(textFiles({ "rail.yaml": spec, "scene.xml": scene })),
  );
  return { bundle, digest, envConfig: {}, scenario: 0 };
}

async function begin(clauses: string, driver, scene = SCENE) {
  const host = new PreviewHost();
  const info = await host.open(await subjectOf(clauses, scene));
  const start = await host.begin(driver);
  return { host, info, start };
}

/** A call answers after a slice of time, however far it got. */
async function goTo(host, step: number, hands?) {
  const rows = [];
  for (;;) {
    const current = await host.goTo(step, hands);
    rows.push(...current.rows);
    if (current.step === Math.min(step, current.outcome?.steps ?? step)) return { ...current, rows };
  }
}

async function verdictOf(clauses: string, driver, scene = SCENE) {
  const { host, info, start } = await begin(clauses, driver, scene);
  const { outcome, rows } = await goTo(host, Infinity);
  return explain(outcome, info.goal, [...start.rows, ...rows]);
}

test.each(
  listBenchmarks().filter(
    ({ name }) => !name.includes("/") && !["metaworld", "robosuite", "libero", "playground"].includes(name),
  ),
)("the live episode of $name is the practice episode, however it is scrubbed", async ({ name }) => {
  const benchmark = await openBenchmark(name, memorySource(new Map()));
  const runner = new EpisodeRunner(benchmark, resolveConfig(benchmark), { kind: "reference" });
  const { outcome } = await runner.run({ scenario: 0, episode: 3, seed: 3, hidden: false });
  await runner.close();

  const host = new PreviewHost();
  await host.open({ bundle: benchmark.bundle, digest: benchmark.digest, envConfig: {}, scenario: 0 });
  await host.begin({ ...ZERO, policy: { kind: "reference" } });
  const first = await goTo(host, 13);
  await goTo(host, 20);
  await host.sampleStarts([0, 1]);
  await goTo(host, 2);
  expect((await goTo(host, 13)).visuals).toEqual(first.visuals);
  expect({ episode: 3, ...(await goTo(host, Infinity)).outcome }).toEqual(outcome);
});

test("sends a scene only to a page that lacks it", async () => {
  const { host, info } = await begin(FAR, ZERO);
  expect(info.scene).toBeDefined();
  expect((await host.open(await subjectOf("success: {joint_above: [rail, 6]}"), info.sceneKey)).scene).toBeUndefined();
  expect((await host.open(await subjectOf(FAR, SCENE.replace(".05", ".06")), info.sceneKey)).scene).toBeDefined();
});

test("samples starts without moving what the episode's own reset placed", async () => {
  const { host, start } = await begin(FAR, ZERO);
  const starts = await host.sampleStarts([3, 4, 5]);
  expect(starts[0]).toEqual(start.visuals.solids);
  expect(new Set(starts.map((poses) => poses[POSE_WIDTH])).size).toBe(3);
  expect((await goTo(host, 5)).visuals.solids).toEqual(start.visuals.solids);
});

describe("a hand", () => {
  const pull = { body: 1, target: [0.5, 0, 0], grip: [0, 0, 0] };

  test("pulls a body to the pointer, and marks the episode", async () => {
    const { host, start } = await begin(FAR, ZERO);
    const { touched, visuals } = await goTo(host, 49, { pull });
    expect([start.touched, touched]).toEqual([false, true]);
    expect(visuals.solids[0]).toBeCloseTo(0.5, 2);
    await goTo(host, 0);
    expect((await goTo(host, 49)).visuals).toEqual(visuals);
  });

  test("gives a new future to an episode that it touches in the past", async () => {
    const { host } = await begin(
      FAR,
      script(
        "let n = 0; export const reset = () => { n = 0 }; export const act = (_, {step}) => [n++ === step ? 0 : NaN]",
      ),
    );
    await goTo(host, Infinity);
    await goTo(host, 20);
    const current = await host.goTo(21, { pull });
    expect(current).toMatchObject({ step: 21, firstRow: 0, touched: true, outcome: undefined });
    expect((await goTo(host, Infinity)).outcome).not.toHaveProperty("fault");
  });

  test("drives, and what it did outlasts an edit but not a reset", async () => {
    const hand = { kind: "hand", seed: 3 };
    const { host, info } = await begin(FAR, hand);
    expect(info.axes).toEqual([{ label: "push", low: -1, high: 1, kind: "rate" }]);
    const driven = await goTo(host, 25, { sticks: [1] });
    // 50 steps of 0.01 s at 1 m/s², by semi-implicit Euler.
    expect(driven.visuals.solids[0]).toBeCloseTo((50 * 51 * 1e-4) / 2, 6);
    await host.open(await subjectOf("success: {joint_above: [rail, 6]}"));
    await host.begin(hand, true);
    expect((await goTo(host, 25)).visuals).toEqual(driven.visuals);
    await host.begin(hand);
    expect((await goTo(host, 25)).visuals.solids[0]).toBe(0);
  });

  test("moves a position servo's target from where it stands", async () => {
    const servo = SCENE.replace(
      /<motor.*?\/>/,
      '<position name="place" joint="rail" kp="400" kv="40" ctrlrange="-2 3"/>',
    );
    const { host, info } = await begin(FAR, { kind: "hand", seed: 0 }, servo);
    expect(info.axes[0].kind).toBe("target");
    await goTo(host, 10, { sticks: [-1] });
    expect((await goTo(host, 49)).visuals.solids[0]).toBeCloseTo(-0.2, 3);
  });
});

describe("a verdict", () => {
  test("says which clause never held, and how near it came", async () => {
    // After 100 steps of 0.01 s at 1 m/s², the puck is at 0.505 m.
    const verdict = await verdictOf("success: {all: [{joint_above: [rail, 0.1]}, {joint_above: [rail, 0.75]}]}", PUSH);
    expect(verdict.headline).toBe("No success in 50 steps.");
    expect(verdict.reasons.map(({ text }) => text)).toEqual([
      "joint_above(rail, 0.75) never held. It came within 0.245 m, at step 50.",
    ]);
  });

  test.each(["{not: {joint_above: [rail, -0.3]}}", "{predicate: not, condition: {joint_above: [rail, -0.3]}}"])(
    "reads %s the other way round",
    async (condition) => {
      const { reasons } = await verdictOf(`success: ${condition}`, ZERO);
      expect(reasons[0].text).toBe(
        "joint_above(rail, -0.3) held at every step, and must not. It came within 0.3 m of ceasing, at step 1.",
      );
    },
  );

  test("says when each clause held where they never did together", async () => {
    const { reasons } = await verdictOf(
      "success: {all: [{joint_below: [rail, 0.01]}, {joint_above: [rail, 0.49]}]}",
      PUSH,
    );
    expect(reasons.map(({ text }) => text)).toEqual([
      "joint_below(rail, 0.01) and joint_above(rail, 0.49) each held, but never together.",
      "joint_below(rail, 0.01) held for 6 of 50 steps, last at step 6.",
      "joint_above(rail, 0.49) held for 1 of 50 steps, last at step 50.",
    ]);
  });

  test("names the clause that failed the episode", async () => {
    const verdict = await verdictOf(
      `${FAR}\nfailure: {any: [{joint_below: [rail, -1]}, {joint_above: [rail, 0.02]}]}`,
      PUSH,
    );
    expect(verdict).toMatchObject({ ending: "failure", headline: "Failed at step 10." });
    expect(verdict.reasons.map(({ text }) => text)).toEqual(["joint_above(rail, 0.02) held, by 0.001 m."]);
  });

  test("gives a policy's fault, and blames a divergence as a run does", async () => {
    const thrown = await verdictOf(FAR, script("export function act() { throw new Error('no idea') }"));
    expect(thrown.headline).toMatch(/^Stopped at step 0\. .*no idea/);
    const violent = script("export const act = (_, { step }) => [step < 12 ? 1 : 1e13]");
    const blamed = await verdictOf(FAR, violent, SCENE.replace(' ctrlrange="-1 1"', ""));
    expect(blamed.headline).toMatch(/^Stopped at step 12\. The policy's actions broke the simulation/);
    const unstable = SCENE.replace('axis="1 0 0"', 'axis="1 0 0" stiffness="1e7" springref="-1"');
    const never = "success: {all: [{joint_above: [rail, 5]}, {joint_below: [rail, -5]}]}";
    await expect(verdictOf(never, PUSH, unstable)).rejects.toThrow(
      /^scene\.xml: The simulation diverged.*joint "rail"/,
    );
  });
});

describe("a finished episode", () => {
  const IN_TURN = "success: {sequence: [{joint_above: [rail, 0]}, {joint_above: [rail, 0.2]}]}";

  async function record(clauses: string) {
    const runner = new EpisodeRunner(await openBundle((await subjectOf(clauses)).bundle), {}, PUSH.policy);
    const recorded = await runner.run({ scenario: 0, episode: 3, seed: 3, hidden: false, keep: "states" });
    await runner.close();
    return { kind: "replay", seed: 3, ...recorded };
  }

  test.each(["states", "actions"])("shows from its %s what the live one showed", async (kept) => {
    const live = await begin(IN_TURN, PUSH);
    const [middle, end] = [await goTo(live.host, 13), await goTo(live.host, Infinity)];
    const recorded = await record(IN_TURN);
    const actionsOnly = { trace: { actions: recorded.trace.actions }, outcome: { steps: recorded.outcome.steps } };
    const { host, start } = await begin(IN_TURN, { ...recorded, ...(kept === "actions" && actionsOnly) });
    expect(start.rows).toEqual([...live.start.rows, ...middle.rows, ...end.rows]);
    expect(start.outcome).toMatchObject(end.outcome);
    expect((await host.goTo(Infinity)).visuals).toEqual(end.visuals);
    await host.sampleStarts([0]);
    expect((await host.goTo(13)).visuals).toEqual(middle.visuals);
  });

  test("shows its stored states where its actions now lead elsewhere", async () => {
    const { host } = await begin(FAR, await record(FAR), SCENE.replace('mass="1"', 'mass="2"'));
    expect((await host.goTo(50)).visuals.solids[0]).toBeCloseTo(0.505, 6);
  });

  test("is refused by a scene with other joints", async () => {
    const hinged = SCENE.replace('pos="0 1 0">', 'pos="0 1 0"><freejoint/>');
    await expect(begin(FAR, await record(FAR), hinged)).rejects.toThrow("other joints");
  });
});

test("colours and lights clauses by their part in the goal", async () => {
  const { info, start } = await begin(
    "success: {all: [{joint_above: [rail, 1]}, {not: {joint_above: [rail, 2]}}]}\nfailure: {joint_below: [rail, -1]}",
    ZERO,
  );
  const { clauses } = info;
  const leaves = (values) =>
    Object.fromEntries(
      clauses.flatMap(({ label, isLeaf, role }, place) => (isLeaf && role !== "start" ? [[label, values[place]]] : [])),
    );
  const [first, negated, failing] = ["joint_above(rail, 1)", "joint_above(rail, 2)", "joint_below(rail, -1)"];
  expect(leaves(clauses.map((clause, place) => toneOf(clause, start.rows[0].holds[place])))).toEqual({
    [first]: "unmet",
    [negated]: "met",
    [failing]: "clear",
  });
  expect(leaves(clausesAt(clauses, ["success", "all", 0, "joint_above", 1]))).toEqual({
    [first]: true,
    [negated]: false,
    [failing]: false,
  });
  expect(leaves(clausesAt(clauses, ["success", "all", 1]))).toEqual({
    [first]: false,
    [negated]: true,
    [failing]: false,
  });
  expect(leaves(clausesAt(clauses, ["success"]))).toEqual({ [first]: true, [negated]: true, [failing]: false });
  expect(clausesAt(clauses, ["max_steps"])).not.toContain(true);
  expect(clausesAt(clauses, [])).not.toContain(true);
});
