import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { envOf, type Pose, score, turned } from "../../catalog/testing/lab.ts";
import { CONDITIONS, TERMS } from "./library.ts";

const [X, Z] = [
  [1, 0, 0],
  [0, 0, 1],
];
const onTop = [0, 6, 0.549];

/** A call, then poses with the margin that its formula gives, worked out by hand. */
const CONDITION_CASES: [name: string, args: unknown, ...[Pose, number][]][] = [
  ["body_above_z", ["cube", 0.8], [{}, 0.2], [{ cube: [0, 0, 0.5] }, -0.3]],
  ["body_below_z", ["cube", 0.8], [{}, -0.2], [{ cube: [0, 0, 0.5] }, 0.3]],
  ["joint_above", ["slide", 0.15], [{ slide: [0.2] }, 0.05], [{}, -0.15]],
  ["joint_below", ["hinge", -1], [{ hinge: [-1.5] }, 0.5], [{}, -1]],
  ["distance_less_than", ["cube", "mark", 0.6], [{ cube: [0.3, 3, 1.4] }, 0.1], [{}, -2.4]],
  ["planar_distance_less_than", ["cube", "mark", 0.6], [{ cube: [0.3, 3.4, 9] }, 0.1], [{}, -2.4]],
  ["inside_region", ["cube", [-1, -1, 0], [1, 0.25, 2]], [{}, 0.25], [{ cube: [0, 0, 2.5] }, -0.5]],
  ["contact_between", ["cube_green", "top"], [{ bowl: onTop }, 0.001], [{ bowl: [0, 6, 0.65] }, -0.1]],
  ["contact_any", [], [{ cube: onTop }, 0.001], [{}, -0]],
  ["touching", ["table", "cube"], [{ cube: onTop }, 0.001], [{ cube: [0, 6, 0.75] }, -0.2]],
  ["on_table", ["cube"], [{ cube: onTop }, 0.001], [{ cube: [0.549, 6, 0.3] }, -0], [{ cube: [0, 6, 0.56] }, -0.01]],
  ["grasped", ["cube", "cube_gr"], [{ cube: [1.099, 0, 1] }, 0.001], [{}, -0.9]],
  ["body_on", ["cube", "bowl"], [{ cube: [1.1, 0, 5] }, 0.05], [{ cube: [1, 0, 0.8] }, -0.22]],
  ["body_on", ["cube", "bowl", 0, 0.03, true], [{ cube: [1.01, 0, 1.099] }, 0.02], [{ cube: [1, 0, 1.3] }, -0.2]],
  ["body_inside", ["cube", "mark", 0.2, 0.1], [{ cube: [0.15, 3.15, 1] }, 0.05], [{ cube: [0, 3, 1.3] }, -0.2]],
  ["particles_inside", [["cube", "bowl"], "mark", 0.5], [{ cube: [0.1, 3, 1] }, 0.05], [{}, -2.85]],
  [
    "particles_inside",
    [["cube", "bowl"], "mark"],
    [{ cube: [0.1, 3, 1], bowl: [-0.03, 3, 1] }, 0.05],
    [{ cube: [0.1, 3, 1] }, -2.85],
  ],
  ["particles_spilled", [["cube", "bowl"], ["mark", "ghost"], 1], [{}, 2.85], [{ cube: [0, 9.1, 1] }, -0.05]],
  [
    "body_upright",
    ["cube"],
    [{ cube: [0, 0, 1, ...turned(Z, 170)] }, 0.15],
    [{ cube: [0, 0, 1, ...turned(X, 60)] }, -0.35],
  ],
  [
    "axis_aligned",
    ["cube", [2, 0, 0], [0, 1, 0], 0.5],
    [{ cube: [0, 0, 1, ...turned(Z, 90)] }, 0.5],
    [{}, 0.5 - Math.PI / 2],
  ],
  [
    "axis_aligned",
    ["cube", X, "bowl", 0.5],
    [{ cube: [0, 0, 1, ...turned(X, 90)] }, 0.5],
    [{ bowl: [1, 0, 1, ...turned(Z, 90)] }, 0.5 - Math.PI / 2],
  ],
  [
    "orientation_within",
    ["cube", "bowl", 0.5],
    [{ cube: [0, 0, 1, ...turned(Z, 350)], bowl: [1, 0, 1, ...turned(Z, 10)] }, 0.5 - Math.PI / 9],
    [{ cube: [0, 0, 1, ...turned(X, 90)], bowl: [1, 0, 1, ...turned(Z, 90)] }, 0.5 - (2 * Math.PI) / 3],
  ],
  ["orientation_within", ["cube", [2, 0, 0, 2]], [{ cube: [0, 0, 1, ...turned(Z, 90)] }, 0.2], [{}, 0.2 - Math.PI / 2]],
  ["sensor_above", ["opening", 0.15], [{ slide: [0.2] }, 0.05], [{ slide: [-0.2] }, -0.35]],
  ["sensor_below", ["opening", 0.15], [{ slide: [0.2] }, -0.05], [{}, 0.15]],
  ["contact_force_above", ["cube", 2], [{ cube: [0, 6, 0.56] }, -2]],
  ["expr", "pos(cube).z > 0.8", [{}, 0.2], [{ cube: [0, 0, 0.5] }, -0.3]],
  [
    "at_rest",
    ["cube"],
    [{}, 0.02],
    [{ velocity: { cube: [0.3, 0, 0.4] } }, -0.48],
    [{ velocity: { cube: [0, 0, 0, 0, 0, 1] } }, -0.8],
  ],
  [
    "base_tipped",
    [0.7],
    [{ trunk: [0, -3, 1, ...turned(X, 90)] }, 0.3],
    [{ trunk: [0, -3, 1, ...turned(X, 60)] }, -0.2],
  ],
  ["base_below_z", [0.6], [{ trunk: [10, 0, 1] }, 0.1], [{}, -0.4]],
  ["base_beyond_x", [2], [{ trunk: [2.5, -3, 1] }, 0.5], [{}, -2]],
  ["base_beyond_y", [-2], [{ trunk: [0, -1.5, 1] }, 0.5], [{}, -1]],
  [
    "base_yaw_beyond",
    [1],
    [{ trunk: [0, -3, 1, ...turned(Z, 90)] }, Math.PI / 2 - 1],
    [{ trunk: [0, -3, 1, ...turned(Z, 270)] }, -Math.PI / 2 - 1],
  ],
];

/** Facing +y, moving along +y at 2 m/s and up at 3, and turning about its own axes at (0.1, 0.2, 0.5) rad/s. */
const running: Pose = { trunk: [10, 0, 1.5, ...turned(Z, 90)], velocity: { trunk: [0, 2, 3, 0.1, 0.2, 0.5] } };

const TERM_CASES: [name: string, args: unknown, Pose, number][] = [
  ["distance_neg", ["cube", "mark", 2], {}, -6],
  ["joint_progress", { joint: "slide", weight: 5 }, { slide: [0.2] }, 1],
  ["joint_progress", { joint: "slide", target: 0.5, weight: 2 }, { slide: [0.2] }, -0.6],
  [
    "particles_inside_fraction",
    { particles: ["cube", "bowl"], container: "mark", weight: 3 },
    { cube: [0, 3, 1] },
    1.5,
  ],
  ["constant", [-0.25], {}, -0.25],
  ["control_cost", [2], {}, -2],
  ["indicator", { condition: { body_above_z: ["cube", 0] }, weight: 7 }, {}, 7],
  ["tolerance", { condition: { distance_less_than: ["cube", "mark", 1] }, margin: 2 }, {}, 0.1],
  ["tolerance", { condition: { distance_less_than: ["cube", "mark", 4] }, margin: 2, weight: 3 }, {}, 3],
  [
    "staged_reward",
    {
      stages: [
        { reward: { constant: 1 }, advance_when: { body_above_z: ["cube", 0] }, bonus: 10 },
        { reward: { constant: 2 } },
      ],
    },
    {},
    11,
  ],
  ["base_velocity", { vx: 1, vy: 2, wz: 2.5 }, running, -3],
  ["base_velocity_tracking", { vx: 1 }, running, Math.exp(-4) + 0.5 * Math.exp(-1)],
  ["base_height", [0.7, 2], running, -0.18],
  ["base_orientation", [], { trunk: [0, -3, 1, ...turned(X, 30)] }, -0.25],
  ["base_lin_vel_z", [2], running, -18],
  ["base_ang_vel_xy", [], running, -0.05],
  ["action_rate", [2], {}, -2],
  ["torque_cost", [], {}, 0],
  ["feet_air_time", [["cube"]], {}, 0],
  ["expr", ["pos(trunk).x / 4", 2], running, 5],
];

test("every declaration has a case", () => {
  const tested = new Set([...CONDITION_CASES, ...TERM_CASES].map(([name]) => name));
  expect([...tested].sort()).toEqual([...new Set([...CONDITIONS, ...TERMS].map(({ name }) => name))].sort());
});

describe.each(CONDITION_CASES)("%s %j", (name, args, ...poses) => {
  async function build() {
    const env = await envOf({ success: { [name]: args } });
    const [clause] = env.clauses;
    if (clause.kind !== "condition") throw new Error("The first clause is the success condition.");
    return { env, clause };
  }

  test("gives the verdict and the margin of its formula", async () => {
    const { env, clause } = await build();
    for (const [pose, margin] of poses) {
      expect(score(env, pose).info.success).toBe(margin > 0);
      expect(clause.margin()).toBeCloseTo(margin, 6);
    }
  });

  test("its margin has the sign of its verdict, and its shapes are finite", async () => {
    const { env, clause } = await build();
    const noise = fc.array(fc.double({ min: -0.2, max: 0.2, noNaN: true }), { minLength: 7, maxLength: 7 });
    const property = fc.property(fc.constantFrom(...poses), noise, ([{ velocity, ...pose }], offsets) => {
      const shaken = Object.entries(pose).map(([thing, values]) => [
        thing,
        values.map((value, place) => value + offsets[place]),
      ]);
      score(env, { ...Object.fromEntries(shaken), velocity });
      expect(clause.margin() * (clause.holds() ? 1 : -1)).toBeGreaterThanOrEqual(0);
      expect(JSON.stringify(clause.shapes())).not.toContain("null");
    });
    fc.assert(property, { seed: 1, numRuns: 30 });
  });
});

test.each(TERM_CASES)("%s %j pays what its formula gives", async (name, args, pose, reward) => {
  const env = await envOf({ dense_reward: [{ [name]: args }] });
  expect(score(env, pose, [-3]).reward).toBeCloseTo(reward, 9);
});

test("a strict bound excludes its edge, and a box includes it", async () => {
  const holds = async (success) => score(await envOf({ success })).info.success;
  expect(await holds({ body_above_z: ["cube", 1] })).toBe(false);
  expect(await holds({ distance_less_than: ["cube", "bowl", 1] })).toBe(false);
  expect(await holds({ inside_region: ["cube", [0, 0, 1], [0, 0, 1]] })).toBe(true);
  expect(await holds({ body_inside: ["cube", "bowl", 1, 0] })).toBe(true);
});

test("grasped needs two fingers that press from opposite sides", async () => {
  const scene = `<mujoco><worldbody>
    <body name="hand" pos="0 0 1"><geom size="0.01" pos="0 0 0.5"/>
      <body name="left"><joint name="left" type="slide" axis="1 0 0"/><geom type="box" size="0.01 0.02 0.02"/></body>
      <body name="right"><joint name="right" type="slide" axis="1 0 0"/><geom type="box" size="0.01 0.02 0.02"/></body>
    </body>
    <body name="cube" pos="0 0 1"><freejoint/><geom type="box" size="0.04 0.04 0.04"/></body>
  </worldbody><actuator><position name="grip" joint="left"/></actuator></mujoco>`;
  const robot = "model: hand.xml\nbase: hand\ngripper: {actuator: grip, open: -0.1, closed: 0, fingers: [left, right]}";
  const env = await envOf(
    { scene: "hand.xml", robots: { hand: "hand.yaml" }, default_robot: "hand", success: { grasped: "cube" } },
    { files: { "hand.xml": scene, "hand.yaml": robot } },
  );
  const isGrasped = (left, right, z) => env.scoreState({ qpos: [left, right, 0, 0, z, 1, 0, 0, 0] }).info.success;
  expect(isGrasped(-0.049, 0.049, 1)).toBe(true);
  expect(isGrasped(-0.049, 0.06, 1)).toBe(false);
  expect(isGrasped(-0.02, 0.02, 0.941)).toBe(false);
  expect(env.physics.contacts.count).toBeGreaterThan(1);
});
