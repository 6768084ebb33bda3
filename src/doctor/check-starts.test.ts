import { describe, expect, it } from "vitest";
import { openBenchmark } from "../catalog/open.ts";
import { examine } from "./examine.ts";
import { brief, findingsOf, HEALTHY, SCENE, sourceOf } from "./testing/rig.ts";

const draw = (what) => ({ randomize: { type: "uniform", ...what } });

describe("at reset", () => {
  it("counts the starts that already succeed, and names a seed that does", async () => {
    const spec = { ...HEALTHY, success: { any: [HEALTHY.success, { joint_above: ["rail", 0.05] }] } };
    const env = await (await openBenchmark("s.yaml", sourceOf({ "s.yaml": spec }))).select({}).scenarios[0].createEnv();
    const seeds = Array.from({ length: 50 }, (_, seed) => seed).filter((seed) => env.reset({ seed }).info.success);
    env.close();
    const found = await findingsOf(spec);
    expect(brief(found)).toEqual(["error success-at-reset success.any.1.joint_above"]);
    expect(found[0].message).toContain(`on ${seeds.length} of 50 sampled starts, such as seed ${seeds[0]}.`);
  });

  const near = { joint_below: ["rail", 0.5] };
  const airborne = { body_above_z: ["ball", 0.3] };
  const dropped = [draw({ body: "ball", low: [0, 1, 0.5], high: [0.1, 1, 0.6] })];
  it.each([
    ["a hold", { success: { hold: { steps: 10, ...near } } }, ["error success-at-reset success.hold.joint_below"]],
    ["a sequence", { success: { sequence: [near, near] } }, ["error success-at-reset success.sequence"]],
    ["a sequence with a real stage", { success: { sequence: [near, HEALTHY.success] } }, []],
    [
      "a long hold that waiting meets",
      { success: { hold: { steps: 55, ...near } } },
      ["error success-at-reset success.hold.joint_below"],
    ],
    ["a long hold that takes effort", { init_state: dropped, success: { hold: { steps: 55, ...airborne } } }, []],
    [
      "a failure",
      { failure: { any: [{ body_below_z: ["ball", 0.1] }] } },
      ["error failure-at-reset failure.any.0.body_below_z"],
    ],
    [
      "a held failure",
      { failure: { hold: { steps: 5, ...near } } },
      ["warning failure-at-reset failure.hold.joint_below"],
    ],
    ["a failure for standing still", { failure: { hold: { steps: 55, at_rest: ["cart"] } } }, []],
  ])("judges %s", async (_, changes, expected) => {
    expect(brief(await findingsOf(changes))).toEqual(expected);
  });
});

describe("no-variation", () => {
  it.each([
    ["no draw", []],
    ["a range of no width", [draw({ joint: "rail", low: 0.1, high: 0.1 })]],
    ["a draw that is undone", [...HEALTHY.init_state, { set: { joint: "rail", value: 0 } }]],
  ])("is raised by %s", async (_, init_state) => {
    expect(brief(await findingsOf({ init_state }))).toEqual(["warning no-variation init_state"]);
  });

  it("stands on a draw that a later step undoes while others vary, but not on one that only places a body", async () => {
    const init_state = [
      draw({ body: "post", low: [0.8, 3, 0.1], high: [0.8, 3, 0.1] }),
      draw({ body: "ball", low: [0, 1, 0.05], high: [0.1, 1, 0.05] }),
      { keyframe: "rest" },
      ...HEALTHY.init_state,
    ];
    const files = { "scene.xml": SCENE.replace("</mujoco>", '<keyframe><key name="rest"/></keyframe></mujoco>') };
    expect(brief(await findingsOf({ init_state }, "starts", files))).toEqual([
      "warning no-variation init_state.1.randomize",
    ]);
  });

  it.each([
    { body: "post", low: [0.8, 2, 0.1], high: [0.9, 2, 0.1] },
    { body: "marker", low: [0.8, 0, 0.5], high: [0.9, 0, 0.5] },
    { mass: "ball", low: 1, high: 2 },
    { friction: "ball", low: 1, high: 2 },
    { damping: "rail", low: 9, high: 10 },
  ])("sees a draw of %j", async (what) => {
    expect(await findingsOf({ init_state: [draw(what)] })).toEqual([]);
  });
});

describe("start-penetration", () => {
  it("blames the draw that sinks a body, and gives the depth", async () => {
    const sunk = draw({ body: "ball", low: [0, 1, 0.02], high: [0.1, 1, 0.02] });
    const found = await findingsOf({
      init_state: [sunk, ...HEALTHY.init_state, draw({ mass: "ball", low: 1, high: 2 })],
    });
    expect(brief(found)).toEqual(["warning start-penetration init_state.0.randomize"]);
    expect(found[0].message).toContain('On all 50 sampled starts, "floor" overlaps "ball", by up to 30 mm');
  });

  it("lets a body rest a little inside the floor", async () => {
    expect(
      await findingsOf({ init_state: [draw({ body: "ball", low: [0, 1, 0.048], high: [0.1, 1, 0.048] })] }),
    ).toEqual([]);
  });
});

it("merges and counts what an adapter's env finds, in a benchmark with no file", async () => {
  const opened = await openBenchmark("s.yaml", sourceOf({ "s.yaml": HEALTHY }));
  const [scenario] = opened.select({}).scenarios;
  let calls = 0;
  const finding = { severity: "warning", code: "own", path: ["init"], message: "It slips." };
  const createEnv = async () =>
    Object.assign(await scenario.createEnv(), { checkStart: () => (calls++ % 10 ? [] : [finding]) });
  const adapted = { ...opened, bundle: undefined, select: () => ({ scenarios: [{ ...scenario, createEnv }] }) };
  const [{ findings }] = await examine(adapted, {}, { depth: "starts" });
  expect(findings).toEqual([{ ...finding, message: "It slips. (on 5 of 50 sampled starts)" }]);
});

it("reports seeds that give no start, and plays nothing", async () => {
  const wild = { randomize: { type: "choice", joint: "rail", values: [0, 0, 0, 0, 1e11] } };
  const found = await findingsOf({ init_state: [wild] }, "full");
  expect(brief(found)).toContain("error unstable init_state");
  expect(found.find(({ code }) => code === "unstable").message).toMatch(/^3 of \d+ sampled starts cannot be made/);
});

it("reports seeds on which no draw keeps the bodies apart, and plays nothing", async () => {
  // A draw is far enough about once in 2,000, so seed 0, which lint tries, has a start and others have none.
  const init_state = [
    draw({ body: "post", low: [0, 2, 0.1], high: [0, 2, 0.1] }),
    draw({ body: "marker", low: [0, 2, 0.5], high: [1, 2, 0.5], min_separation: 0.9995 }),
  ];
  const found = await findingsOf({ init_state }, "full");
  expect(brief(found)).toEqual(["error no-start init_state"]);
  expect(found[0].message).toMatch(
    /^3 of \d+ sampled starts cannot be made.* Seed [1-9]\d*: .*min_separation for "marker"/,
  );
});

it("takes drawn events for variation, but not fixed ones", async () => {
  const kicked = async (kick: object) =>
    brief(await findingsOf({ init_state: [], events: [{ at: 0.2, kick: { body: "ball", speed: 1, ...kick } }] }));
  expect([await kicked({}), await kicked({ heading: 0 })]).toEqual([[], ["warning no-variation init_state"]]);
});
