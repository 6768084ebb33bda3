import { expect, test } from "vitest";
import { diagnosticsOf, envOf } from "../../catalog/testing/lab.ts";
import { mean } from "../../math/portable.ts";

async function starts(init_state: unknown[], body = "cube", count = 200) {
  const observation = ["qpos", { type: "position", body }, { type: "yaw", body }];
  const env = await envOf({ init_state, observation });
  return Array.from({ length: count }, (_, seed) => env.reset({ seed }).observation);
}

const draw = (randomize: object) => ({ randomize: { type: "uniform", ...randomize } });

test("steps apply in order", async () => {
  const [{ qpos }] = await starts([
    { keyframe: "ajar" },
    { set: { joint: "hinge", value: 2 } },
    draw({ joint: "slide", low: 0.5, high: 0.5, relative: true }),
  ]);
  expect([qpos[7], qpos[22], qpos[23]]).toEqual([0.5, 0.75, 2]);
});

test.each(["cube", "table", "ghost", "drawer"])(
  "%s is placed within its box and turned within its range",
  async (body) => {
    const drawn = await starts([draw({ body, low: [1, 2, 3], high: [2, 4, 3], yaw: [0.5, 1] })], body);
    const spans = [0, 1, 2]
      .map((axis) => drawn.map(({ position }) => position[axis]))
      .concat([drawn.map(({ yaw }) => yaw[0])]);
    for (const [place, [low, high]] of [
      [1, 2],
      [2, 4],
      [3, 3],
      [0.5, 1],
    ].entries()) {
      expect(Math.min(...spans[place])).toBeGreaterThanOrEqual(low);
      expect(Math.max(...spans[place])).toBeLessThanOrEqual(high);
      expect(Math.max(...spans[place]) - Math.min(...spans[place])).toBeGreaterThanOrEqual(0.9 * (high - low));
    }
  },
);

test("a fixed body collides where it was placed", async () => {
  const init_state = [draw({ body: "table", low: [0, 0, 0.25], high: [0, 0, 0.25] }), { settle: 1 }];
  const env = await envOf({ init_state, success: { on_table: "cube" } });
  expect(env.reset({ seed: 0 }).info.success).toBe(true);
});

test("normal has its mean and deviation, and stays within a joint's range", async () => {
  const drawn = await starts(
    [
      draw({ type: "normal", joint: "hinge", mean: 3, std: 2 }),
      draw({ type: "normal", joint: "slide", mean: 0, std: 5 }),
    ],
    "cube",
    1000,
  );
  const hinges = drawn.map(({ qpos }) => qpos[23]);
  expect(Math.abs(mean(hinges) - 3)).toBeLessThan(0.2);
  expect(Math.abs(Math.sqrt(mean(hinges.map((hinge) => (hinge - 3) ** 2))) - 2)).toBeLessThan(0.2);
  expect(Math.max(...drawn.map(({ qpos }) => Math.abs(qpos[22])))).toBe(1);
});

test("choice draws each value and no other", async () => {
  const drawn = await starts([draw({ type: "choice", joints: ["slide", "hinge"], values: [0.25, 0.5] })]);
  expect(new Set(drawn.map(({ qpos }) => `${qpos[22]} ${qpos[23]}`))).toEqual(
    new Set(["0.25 0.25", "0.25 0.5", "0.5 0.25", "0.5 0.5"]),
  );
});

test("a separation holds whichever body states it, and one that cannot is an error", async () => {
  const layout = (min_separation) => [
    draw({ body: "cube", low: [0, 0, 1], high: [1, 1, 1], min_separation }),
    draw({ body: "bowl", low: [0, 0, 1], high: [1, 1, 1] }),
  ];
  const gaps = (await starts(layout(0.6))).map(({ qpos }) => Math.hypot(qpos[8] - qpos[15], qpos[9] - qpos[16]));
  expect(Math.min(...gaps)).toBeGreaterThanOrEqual(0.6);
  expect(await diagnosticsOf({ init_state: layout(2), success: "contact_any" })).toMatchObject([
    { code: "no-start", path: ["init_state"] },
  ]);
});

const SLED = `<mujoco><option timestep="0.002" cone="elliptic"/><worldbody><geom type="plane" size="0 0 1" friction="0.001"/>
  <body name="sled" pos="0 0 0.05"><joint name="x" type="slide" axis="1 0 0"/><joint type="slide" axis="0 0 1"/>
  <geom type="box" size="0.05 0.05 0.05" friction="0.001" condim="CONDIM"/></body>
  </worldbody><actuator><motor joint="x"/></actuator></mujoco>`;

test.each([
  ["mass", { mass: "sled", low: 4, high: 4 }, 1, () => 10 / 4],
  ["damping", { damping: "x", low: 20, high: 20 }, 1, () => 10 / 20],
  // A sliding box hops, so the floor's impulse is the weight's plus what has gone into upward speed.
  ["friction", { friction: "sled", low: 0.5, high: 0.5 }, 3, (upward) => 10 - 0.5 * (9.81 + upward)],
])("a drawn %s changes the speed after 1 s under 10 N, and does not pile up", async (_, target, condim, speed) => {
  const files = {
    "lab.xml": SLED.replace("CONDIM", String(condim)).replace('friction="0.001"/>', 'friction="0.001" condim="1"/>'),
  };
  const env = await envOf({ control_hz: 1, init_state: [draw(target)] }, { files });
  const [first, upward] = env.step([10]).observation.qvel;
  expect(first).toBeCloseTo(speed(upward), 2);
  env.reset({ seed: 0 });
  expect(env.step([10]).observation.qvel[0]).toBe(first);
});

test("a range beyond a joint's limits draws a warning", async () => {
  const diagnostics = await diagnosticsOf({
    success: "contact_any",
    init_state: [draw({ joint: "slide", low: -2, high: 0 })],
  });
  expect(diagnostics).toMatchObject([{ severity: "warning", code: "outside-joint-range" }]);
});

test("an arm's joints stay where they were set or drawn while the scene settles", async () => {
  const env = await envOf({
    scene: "",
    default_robot: "arm7",
    init_state: [
      { set: { joint: "joint1", value: 0.4 } },
      draw({ joint: "joint3", low: -0.3, high: -0.3 }),
      { settle: 1 },
    ],
    observation: [{ type: "joint_positions", joints: ["joint1", "joint3"] }],
  });
  const [set, drawn] = env.reset({ seed: 0 }).observation.joint_positions;
  expect(set).toBeCloseTo(0.4, 3);
  expect(drawn).toBeCloseTo(-0.3, 3);
});
