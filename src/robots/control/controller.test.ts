import { expect, test } from "vitest";
import { lookUp } from "../../env/scene/names.ts";
import { subtract } from "../../math/vector.ts";
import { wholeRobot } from "../members.ts";
import { about, worldOf } from "../testing/worlds.ts";
import { actionSpace, drive } from "./controller.ts";
import { createController } from "./controllers.ts";

const STEER = { type: "end_effector", max_move: 0.004, max_turn: 0.05, rotation: "fixed" } as const;
const ROLL = { type: "base_velocity", max_speed: 0.5, max_turn_rate: 2 } as const;

async function threeRobots() {
  const { physics, robots } = await worldOf(
    {},
    {
      robot: { name: "arm7" },
      mount: { pos: [0, 0, 0], yaw: 0 },
      mounts: new Map([
        ["helper", { name: "arm6", pos: [0, 2, 0], yaw: 0 }],
        ["cart", { name: "rover", pos: [0, -2, 0], yaw: 0 }],
      ]),
    },
  );
  const at = (word: string) => lookUp("frame", word, { index: physics.index, robots }).found.position(physics);
  return { physics, robots, at };
}

test("controllers side by side drive one scene, each robot by its own part of the action", async () => {
  const { physics, robots, at } = await threeRobots();
  const configs = [STEER, STEER, ROLL];
  const parts = robots.map((robot, place) => ({ ...configs[place], of: wholeRobot(robot) }));
  const all = createController(parts, physics, robots, 0.02);
  expect(actionSpace(all).labels?.join(" ")).toBe(
    "robot/x robot/y robot/z robot/gripper helper/x helper/y helper/z helper/gripper cart/speed cart/turn",
  );
  const words = ["robot/tool", "helper/tool", "cart"];
  const before = words.map(at);
  all.start?.();
  for (let step = 0; step < 50; step++) {
    const go = step < 25 ? 1 : 0;
    drive(physics, all, Float64Array.of(0, go, 0, 1, 0, 0, -go, -1, go, 0), Math.round(0.02 / physics.index.timestep));
    physics.forward();
  }
  const [first, second, third] = words.map((word, place) => subtract(at(word), before[place]));
  expect(first).toEqual(about([0, 0.1, 0], 2));
  expect(second).toEqual(about([0, 0, -0.1], 2));
  expect(third).toEqual(about([0.25, 0, 0], 1));
  const [closed, open] = robots.slice(0, 2).map(({ grippers }) => grippers[0].drives[0]);
  expect([closed, open].map(({ actuator }) => physics.data.ctrl[actuator])).toEqual([closed.closed, open.open]);
});

test("each robot has its own bodies and home, and plain words mean the first", async () => {
  const { physics, robots, at } = await threeRobots();
  expect(robots.map(({ role }) => role)).toEqual(["robot", "helper", "cart"]);
  const owners = physics.index.bodies.map((_, body) => robots.filter(({ bodies }) => bodies[body]).length);
  expect(owners).toEqual([0, ...owners.slice(1).fill(1)]);
  expect(at("tool")).toEqual(at("robot/tool"));
  expect(at("helper/base")).toEqual([0, 2, 0]);

  const [mine, theirs] = robots.slice(0, 2).map(({ arms }) => physics.index.joints[arms[0].joints[1]].qposAddress);
  physics.data.qpos[mine] = physics.data.qpos[theirs] = -0.123;
  robots[1].goHome();
  expect([physics.data.qpos[mine], physics.data.qpos[theirs]]).toEqual([-0.123, robots[1].arms[0].home[1]]);
});
