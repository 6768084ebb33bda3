import { describe, expect, test } from "vitest";
import { createLanguageService } from "../catalog/language-service.ts";
import { lintFile } from "../catalog/lint.ts";
import { diagnosticsOf, envOf, marksOf, sourceOf } from "../catalog/testing/lab.ts";
import type { SimulatedEnv } from "../env/env.ts";
import { TWO_ARMS } from "./testing/two-arms.ts";
import { about, FLOOR } from "./testing/worlds.ts";

const PAIR = { robots: { pair: "pair.robot.yaml" }, default_robot: "pair" };
const seeing = (conditions: Record<string, object>) =>
  Object.entries(conditions).map(([name, condition]) => ({ type: "condition", name, condition }));

function after(env: SimulatedEnv, action: number[], steps: number) {
  for (let step = 1; step < steps; step++) env.step(action);
  return Object.fromEntries(Object.entries(env.step(action).observation).map(([name, values]) => [name, [...values]]));
}

describe("two arms in one robot file", () => {
  const files = TWO_ARMS;

  test("each has its part of the action, and a clause means the one that it names", async () => {
    const observation = [
      { type: "position", name: "left", body: "left/tool" },
      { type: "joint_positions", name: "right", of: "right" },
      ...seeing({
        any: { grasped: ["cube"] },
        by_left: { grasped: ["cube", "left"] },
        by_right: { grasped: ["cube", "right/"] },
        on_right: { touching: ["right", "cube"] },
      }),
    ];
    const env = await envOf({ ...PAIR, action: { type: "end_effector", max_move: 0.002 }, observation }, { files });
    expect(env.actionSpace.labels?.join(" ")).toBe(
      "left/x left/y left/z left/gripper right/x right/y right/z right/gripper",
    );
    after(env, [0, 1, 0, 1, 0, 0, 0, 1], 50);
    expect(after(env, [0, 0, 0, 1, 0, 0, 0, 1], 50)).toEqual({
      left: about([-0.3, 0.1, 1], 3),
      right: about([0, 0, 0, 0.02, 0.02], 2),
      any: [1],
      by_left: [0],
      by_right: [1],
      on_right: [1],
    });
  });

  test("one finger's touch is no grasp by that arm", async () => {
    const observation = seeing({ grasp: { grasped: ["cube", "right"] }, touch: { grasped: ["cube", "r_"] } });
    const env = await envOf({ ...PAIR, observation }, { files });
    const qpos = env.physics.model.qpos0.slice();
    qpos[8] = 0.021;
    const { grasp, touch } = env.scoreState({ qpos }).observation;
    expect([grasp[0], touch[0]]).toEqual([0, 1]);
  });

  test("a list gives each part a controller of its own, in its order", async () => {
    const action = [
      { type: "actuators", of: "left/gripper" },
      { type: "joint_targets", of: "right" },
      { type: "end_effector", of: "left" },
    ];
    const env = await envOf({ ...PAIR, action }, { files });
    expect(env.actionSpace.labels?.join(" ")).toBe("l_a l_b r_x r_y r_z right/gripper left/x left/y left/z");
    env.step([0.01, 0.02, 0.1, 0.2, 0.3, 1, 0, 0, 0]);
    expect([...env.physics.data.ctrl]).toEqual(about([0, 0, 0, 0.01, 0.02, 0.1, 0.2, 0.3, 0.04, 0.04], 9));
  });

  test("a gripper without an actuator is a hand, whose joints follow its arm's numbers", async () => {
    const hands = files["pair.robot.yaml"].replace("actuator: [r_a, r_b], open: 0, closed: 0.04, ", "");
    const observation = seeing({ held: { grasped: ["cube", "right"] } });
    const spec = { ...PAIR, action: { type: "end_effector", of: "right" }, observation };
    const env = await envOf(spec, { files: { ...files, "pair.robot.yaml": hands } });
    expect(env.actionSpace.labels?.join(" ")).toBe("right/x right/y right/z r_a r_b");
    expect(after(env, [0, 0, 0, 0.04, 0.04], 50).held).toEqual([1]);
  });

  test("faults are marked at their words", async () => {
    const head = "scene: lab.xml\nrobots: { pair: pair.robot.yaml }\ndefault_robot: pair\n";
    const marks = (rest: string) => marksOf(head + rest, files);
    expect(await marks("action: { type: end_effector, of: rihgt }")).toEqual([["unknown-name", "rihgt"]]);
    expect(await marks("action: [{ type: end_effector }, { type: joint_targets, of: left }]")).toEqual([
      ["bad-controller", "{ type: joint_targets, of: left }"],
    ]);
  });

  test.each([
    ["  right:", "  tool:", "already has a meaning"],
    ["joints: [r_x", "joints: [l_x", 'belongs to the arm "left"'],
    ["open: 0, ", "", '"open" is required'],
    ["tool: r_point", "tool: l_point", "Not every arm joint moves this tool"],
    ["arms:", "tool: l_point\narms:", "each arm has its own tool"],
  ])("a robot file with %s as %s is refused", async (from, to, reason) => {
    const source = sourceOf("", { ...files, "pair.robot.yaml": files["pair.robot.yaml"].replace(from, to) });
    const { diagnostics } = await lintFile(source, "pair.robot.yaml");
    expect(diagnostics.map(({ message }) => message)).toEqual([expect.stringContaining(reason)]);
  });
});

describe("several robots in a scene", () => {
  const files = { "lab.xml": FLOOR };
  const mounts = { left: { pos: [-0.6, 0, 0] }, right: { pos: [0.6, 0, 0], yaw: Math.PI } };

  test("a mount without a robot gets the task's, and each controller drives those that it suits", async () => {
    const action = [{ type: "base_velocity" }, { type: "end_effector" }];
    const spec = { mounts: { cart: { robot: "rover", pos: [0, 2, 0] }, left: mounts.left }, action };
    const env = await envOf(spec, { files, envConfig: { robot: "arm6" } });
    expect(env.robots.map(({ role, name }) => `${role} ${name}`)).toEqual(["cart rover", "left arm6"]);
    expect(env.actionSpace.labels?.join(" ")).toBe("cart/speed cart/turn left/x left/y left/z left/gripper");
  });

  test("two copies of an arm, whose own hands do not collide, stop each other", async () => {
    const observation = [{ type: "position", body: "left/tool" }, ...seeing({ met: { touching: ["left", "right"] } })];
    const env = await envOf({ mounts, action: { type: "end_effector" }, observation }, { files });
    const { position, met } = after(env, [0.5, 0, 0, -1, -0.5, 0, 0, -1], 45);
    expect(met).toEqual([1]);
    // Unhindered, it would have gone from −0.18 to 0.045.
    expect(position[0]).toBeLessThan(0);
  });

  test("a scene keeps its own robot beside those that are mounted", async () => {
    const spec = { ...PAIR, mounts: { cart: { robot: "rover", pos: [0, 2, 0] } } };
    const env = await envOf(spec, { files: TWO_ARMS });
    expect(env.robots.map(({ role, actuators }) => [role, actuators.length])).toEqual([
      ["robot", 10],
      ["cart", 2],
    ]);
  });

  test.each([
    ["mounts: { a: {}, b: { robot: rovr } }", "unknown-robot", "rovr"],
    ["mounts: { a: {}, robot: {} }", "bad-mount", "robot"],
    ["default_robot: arm6\nmounts: { a: { robot: rover } }", "unsupported-robot", "arm6"],
    ["mounts: { a: {}, b: { robot: rover } }\nsuccess: { grasped: [a, b] }", "no-gripper", "b"],
  ])("%s is marked at its word", async (text, code, word) => {
    expect(await marksOf(text)).toEqual([[code, word]]);
  });

  test("a warning about the second robot stands on that robot's line", async () => {
    const model = `<mujoco><option><flag gravity="disable"/></option><worldbody><body><joint name="j"/><geom size=".1"/></body></worldbody>
      <actuator><motor joint="j"/></actuator></mujoco>`;
    const spec =
      "metric_name: episode_reward\nmounts: { a: {}, b: { robot: odd, pos: [0, 2, 1] } }\nrobots:\n  odd: odd.yaml";
    const found = await diagnosticsOf(spec, { "odd.xml": model, "odd.yaml": "model: odd.xml" });
    expect(found).toMatchObject([{ code: "no-effect", line: 4 }]);
  });

  test("the editor offers and explains the roles", async () => {
    const text = "mounts: { left: {}, cart: { robot: rover } }\naction:\n  - { type: end_effector, of: left }";
    const service = createLanguageService(sourceOf(text));
    const at = { line: 3, column: 32 };
    const offered = (await service.complete("spec.yaml", at)).map(({ label }) => label);
    expect(offered).toEqual(expect.arrayContaining(["left", "cart", "left/gripper"]));
    expect(JSON.stringify(await service.hover("spec.yaml", at))).toContain("robot, arm7");
  });
});
