import { describe, expect, test } from "vitest";
import { envOf, LAB, type Pose, score, turned } from "../../catalog/testing/lab.ts";
import { WORDS } from "./library.ts";

const { PI, SQRT1_2 } = Math;
const Z = [0, 0, 1];

/** The trunk faces +y, moves along +y at 2 m/s and up at 3, and turns about z at 0.5 rad/s. The cube is in the table. */
const POSE: Pose = {
  trunk: [10, 0, 1.5, ...turned(Z, 90)],
  velocity: { trunk: [0, 2, 3, 0, 0, 0.5] },
  cube: [0, 6, 0.549],
  bowl: [1, 0, 1, 0.1, 0.3, 0.5, Math.sqrt(0.65)],
  slide: [0.2],
  hinge: [-1],
};
const SCENE = LAB.replace("<sensor>", '<sensor><framequat name="facing" objtype="xbody" objname="trunk"/>').replace(
  '<body name="tail"',
  '<site name="left/eye-1.a" pos="0.1 0 0" euler="90 0 0"/><site name="my (odd) site" pos="0 0 1"/>$&',
);

// biome-ignore format: A line for each case.
const CASES: [string, ...number[]][] = [
  ["1 + 2 * 3 - 4 / 8 - 1", 5.5],
  ["[-2^2, (-2)^2, 2^3^2, 2^-1, 2 * -3^2, - -1, +1, 4^0.5, 8 / 4 / 2, .5e1]", -4, 4, 512, 0.5, -18, 1, 1, 2, 1, 5],
  ["[1 < 2, 2 < 2, 2 <= 2, 2 > 2, 2 >= 2, 2 == 2, 2 != 2, 3 > 2 > 1, (3 > 2) > 1, 0 < 5 < 2]", 1, 0, 1, 0, 1, 1, 0, 1, 0, 0],
  ["[not 1 > 2 and 1 > 2, not (1 > 2 and 1 > 2), 1 < 2 or 1 > 2 and 1 > 2, not not 1 < 2, not 1 < 2 or 1 < 2]", 0, 1, 1, 1, 1],
  ["[0 > 1 and ln(0) > 1, 1 > 0 or 1 / 0 > 1, if(0 > 1, sqrt(-1), 7)]", 0, 1, 7],
  ["[[1, 2] * [3, 4], 2 * [1, 2] + 1, [2, 3]^2]", 3, 8, 3, 5, 4, 9],
  ["[[1, 2, 3].zx, [1, 2, 3, 4].w, [1, 2, 3][-1], [1, 2, 3][1:], [1, 2, 3][:-2]]", 3, 1, 1, 3, 2, 3, 1],
  ["[abs(-2), sign(-3), floor(-0.5), round(2.5), sqrt(9), exp(1), ln(exp(2)), tanh(ln(2))]", 2, -1, -1, 3, 3, Math.E, 2, 0.6],
  ["[sin(pi / 6), cos(pi / 3), tan(pi / 4), asin(0.5), acos(1 + 1e-12), atan2(1, -1)]", 0.5, 0.5, 1, PI / 6, 0, 0.75 * PI],
  ["[wrap(1.5 * pi), mod(-1, 3), mod(7, 3), mod(1, -3), clip([-5, 0.5, 5], 0, 1)]", -PI / 2, 2, 1, -2, 0, 0.5, 1],
  ["[min([3, 1, 2]), max([3, 1], 2), max(1, 5, 2), sum([1, 2]), mean([1, 2]), norm([3, 4])]", 1, 3, 2, 5, 3, 1.5, 5],
  ["[unit([3, 4]), distance([1, 1], [4, 5]), dot([1, 2], [3, 4]), cross([1, 2, 3], [4, 5, 6])]", 0.6, 0.8, 5, 11, -3, 6, -3],
  ["[angle([1, 0, 0], [2, 2, 0]), angle(quat(trunk), [-3, 0, 0, 0])]", PI / 4, PI / 2],
  ["rotate(compose(axis_angle([0, 0, 2], pi / 2), axis_angle([1, 0, 0], pi / 2)), [1, 2, 3])", 3, 1, 2],
  ["[inverse(quat(trunk)), matrix(quat(trunk))]", SQRT1_2, 0, 0, -SQRT1_2, 0, -1, 0, 1, 0, 0, 0, 0, 1],
  ["euler(compose(axis_angle([0, 0, 1], 3), axis_angle([0, 1, 0], -0.2), axis_angle([1, 0, 0], 0.1)))", 0.1, -0.2, 3],
  ["[pos(tail), pos(mark, trunk), pos(left/eye-1.a), pos('my (odd) site').z]", 10, 0.3, 1.5, 3, 10, -0.5, 10, 0.1, 1.5, 2.5],
  ["[quat(left/eye-1.a), quat(cube, trunk), sensor(facing)]", 0.5, 0.5, 0.5, 0.5, SQRT1_2, 0, 0, -SQRT1_2, SQRT1_2, 0, 0, SQRT1_2],
  ["[vel(tail), vel(base, base), angvel(trunk), angvel(trunk, left/eye-1.a)]", -0.15, 2, 3, 2, 0, 3, 0, 0, 0.5, 0, 0.5, 0],
  ["[gravity(left/eye-1.a), height(trunk), vel(table)]", 0, -1, 0, 1, 0, 0, 0],
  ["gravity(door) + gravity(bowl) - rotate(inverse(quat(bowl)), [0, 0, -1])", 0, 0, -1],
  ["[qpos(hinge, slide), qpos[:3], qvel[5], qvel(slide), sensor(opening), keyframe(ajar)[7]]", -1, 0.2, 10, 0, 1.5, 0.5, 0, 0.2, 0.5],
  ["[contacts(cube), contacts(cube, table), contacts(cube, bowl), force(bowl)]", 4, 4, 0, 0],
  ["[action, raw_action, action_before, step, dt, time]", -1, -3, 0.25, 2, 0.02, 0.04],
  ["[$gain, $on, $on and $mode == 'hard', $mode != \"hard\", pos($thing).y]", 4, 1, 1, 0, 6],
];
const PARAMETERS = {
  gain: { type: "float", range: [0, 5], default: 1, desc: "d" },
  on: { values: [true, false], default: true, desc: "d" },
  mode: { values: ["easy", "hard"], default: "easy", desc: "d" },
  thing: { values: ["bowl", "cube"], default: "bowl", desc: "d" },
};

test("each word gives what its formula does", async () => {
  const env = await envOf(
    { env_config_schema: PARAMETERS, observation: CASES.map(([value]) => ({ type: "expr", name: value, value })) },
    { files: { "lab.xml": SCENE }, envConfig: { gain: 4, mode: "hard", thing: "cube" } },
  );
  score(env, POSE, [0.25]);
  const { observation } = score(env, POSE, [-3]);
  const near = (values: number[]) => values.map((value) => expect.closeTo(value, 9));
  expect(CASES.map(([text]) => [text, ...observation[text]])).toEqual(
    CASES.map(([text, ...values]) => [text, ...near(values)]),
  );
  const untested = WORDS.filter(({ name }) => !CASES.some(([text]) => new RegExp(`\\b${name}\\b`).test(text)));
  // The next test has these.
  expect(untested.map(({ name }) => name)).toEqual(["torque", "ctrl"]);
});

test("forces are those of the present state, and reading them alters no episode", async () => {
  const files = { "lab.xml": LAB.replace('joint="wag" ctrlrange', 'joint="wag" gear="3" ctrlrange') };
  const value = "[force(cube), force(cube, floor), torque(wag), torque[6], ctrl, ctrl(wagger)]";
  const [reading, blind] = [
    await envOf({ observation: [{ type: "expr", value }] }, { files }),
    await envOf({}, { files }),
  ];
  for (let step = 0; step < 100; step++) for (const env of [reading, blind]) env.step([0.01]);
  blind.step([0.5]);
  // A cube of water with sides of 0.1 m weighs 9.81 N.
  expect([...reading.step([0.5]).observation.expr]).toEqual(
    [9.81, 9.81, 1.5, 1.5, 0.5, 0.5].map((each) => expect.closeTo(each, 3)),
  );
  expect(reading.summary().state_hash).toBe(blind.summary().state_hash);
});

test("`tool` is where the observation terms have it", async () => {
  const built = ["position", "orientation", "linear_velocity"].map((type) => ({ type, body: "tool" }));
  const observation = [...built, { type: "expr", value: "[pos(tool), quat(tool), vel(tool)]" }];
  const env = await envOf({ scene: undefined, default_robot: "arm7", observation });
  const { expr, ...others } = env.step(env.actionSpace.high).observation;
  expect([...expr]).toEqual(Object.values(others).flatMap((values) => [...values]));
});

test.each([
  ["qpos(slide) > 0.5", -0.3],
  ["qpos(slide) < 0.5 and qpos(hinge) < 0", 0.3],
  ["qpos(slide) > 0.5 or qpos(hinge) > 0", -0.3],
  ["not qpos(hinge) >= 0", 1],
  ["0.15 < qpos(slide) < 1", 0.05],
  ["qpos(hinge) == 1", -2],
  ["qpos(hinge) > 0 and ln(qpos(hinge)) > 0", -1],
  ["if(time > 9, qpos(hinge) > 0, qpos(slide) > 0)", 0.2],
])("the margin of %s is %f", async (expr, margin) => {
  const env = await envOf({ success: { expr } });
  expect(score(env, POSE).info.success).toBe(margin > 0);
  expect(env.clauses[0].kind === "condition" && env.clauses[0].margin()).toBeCloseTo(margin, 12);
});

test("a snapshot restores the time and the action before", async () => {
  const env = await envOf({ dense_reward: [{ expr: "step + 10 * action_before" }] });
  env.step([0.5]);
  const restore = env.checkpoint();
  env.step([1]);
  restore();
  expect(env.step([0]).reward).toBe(7);
  env.reset({ seed: 0 });
  expect(env.step([0]).reward).toBe(1);
});

describe("what has no finite value is an error, never a score", () => {
  const gap = "1 / (qpos(slide) - 0.2)";
  const metric = (more: object) => ({ metrics: { mine: { desc: "d", direction: "higher", ...more } } });

  test.each([
    { dense_reward: [{ expr: `exp(-abs(${gap}))` }] },
    { dense_reward: [{ expr: `min(1, 0 * (${gap})^0) + if(time > 9, ln(-1), 0)` }] },
    { dense_reward: [{ tolerance: [{ expr: `${gap} < 0` }, 1] }] },
    { success: { expr: `not ${gap} < 0` } },
    { failure: { expr: `${gap} > 0 or time > 0` } },
    { observation: [{ type: "expr", value: `[1, tanh(${gap})]` }] },
    metric({ term: { expr: gap }, aggregate: "ever" }),
    metric({ condition: { expr: `${gap} != 0` } }),
  ])("%j", async (spec) => {
    const env = await envOf(spec);
    expect(() => score(env, POSE)).toThrow(
      /^At [\w.]+: "\(?1 \/ \(qpos\(slide\) - 0.2\)\)?" has no finite value after step 1/,
    );
  });

  test.each(["angle(vel(table), [1, 0, 0])", "angle([0, 0, 0, 0], quat(cube))", "acos(1.001)", "(-8)^0.5"])(
    "%s",
    async (expr) => {
      const env = await envOf({ dense_reward: [{ expr }] });
      expect(() => score(env)).toThrow("has no finite value");
    },
  );

  test("but those who only watch a clause can read it out of its turn", async () => {
    const env = await envOf({
      success: { sequence: [{ expr: "time > 1" }, { expr: "1 / time > 0" }] },
      dense_reward: [{ expr: "1 / time" }],
    });
    const [, , late, term] = env.clauses;
    expect(late.kind === "condition" && [late.holds(), late.margin()]).toEqual([false, -1]);
    expect(term.kind === "term" && term.value()).toBeNaN();
    expect(score(env).reward).toBe(50);
  });
});
