import { expect, test } from "vitest";
import { envOf, LAB, score } from "../../../catalog/testing/lab.ts";

test("action_rate costs the change of the clipped action", async () => {
  const env = await envOf({ dense_reward: [{ action_rate: 2 }] });
  expect([0.5, 0.5, -7].map((action) => env.step([action]).reward + 0)).toEqual([-0.5, 0, -4.5]);
});

test("torque_cost takes the torque at the joint, after the gear", async () => {
  const files = { "lab.xml": LAB.replace('joint="wag" ctrlrange', 'joint="wag" gear="3" ctrlrange') };
  const reward = async (args: object) =>
    (await envOf({ dense_reward: [{ torque_cost: args }] }, { files })).step([0.5]).reward;
  expect(await reward({ weight: 2 })).toBe(-4.5);
  expect(await reward({ joints: ["slide"] })).toBeCloseTo(0, 12);
});

test("feet_air_time pays once for each landing", async () => {
  const env = await envOf({
    dense_reward: [{ feet_air_time: { feet: ["cube", "bowl"], threshold: 0.05, weight: 10 } }],
  });
  const [up, down] = [1, 0.049];
  const heights = [
    [down, down],
    [up, down],
    [up, up],
    [up, down],
    [down, down],
    [down, down],
  ];
  const rewards = heights.map(([cube, bowl]) => score(env, { cube: [0, 0, cube], bowl: [1, 0, bowl] }).reward);
  // The bowl is away for 0.04 s, and the cube for 0.08 s.
  expect(rewards).toEqual([0, 0, 0, -0.1, 0.3, 0].map((paid) => expect.closeTo(paid, 12)));
});

test("contact_force_above weighs a body at rest", async () => {
  const any = [
    ["cube", 9],
    ["floor", 9, "cube"],
    ["cube", 9, "table"],
  ].map((args) => ({ contact_force_above: args }));
  const env = await envOf({ success: { any }, terminate_on_success: false });
  for (let step = 0; step < 100; step++) env.step([0]);
  const margins = env.clauses.slice(1).map((clause) => clause.kind === "condition" && clause.margin());
  expect(margins).toEqual([0.81, 0.81, -9].map((margin) => expect.closeTo(margin, 3)));
});

test("a sensor of several elements gives its length, or one element", async () => {
  const files = { "lab.xml": LAB.replace("<sensor>", '<sensor><framepos name="at" objtype="xbody" objname="cube"/>') };
  const env = await envOf(
    { success: { any: [{ sensor_above: ["at", 1] }, { sensor_below: ["at", 1, 1] }] } },
    { files },
  );
  score(env, { cube: [0, -3, 4] });
  expect(env.clauses.slice(1).map((clause) => clause.kind === "condition" && clause.margin())).toEqual([4, 4]);
});
