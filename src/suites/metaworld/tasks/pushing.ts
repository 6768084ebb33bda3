import type { Vec3 } from "../../../math/vector.ts";
import { grasp, isAtHand, snugGrasp } from "../caging.ts";
import { atBody, atGeom, PUCK, xyzw } from "../observed.ts";
import { atHeight, both, FULL, gap, progress, tolerance } from "../shaping.ts";
import { atGoal, GOAL, nearFromAbove, OBJECT } from "../success.ts";
import type { MetaworldTask, Observed, RewardInputs } from "../task.ts";
import { asDrawn, box, markGoal, OPEN_TABLE, PLACED, WALLED_TABLE } from "./common.ts";

const PUCK_CAGE = { radius: 0.015, slack: 0.005 };
const SIDEWAYS: Vec3 = [3, 1, 1];
const HOLE: Vec3 = [0, 0.84, 0.02];

/** The object and its goal both take the height that the object has come to rest at. */
function onTable(observed: Observed): Pick<MetaworldTask, "objects" | "arrange" | "markers"> {
  return {
    objects: [observed],
    arrange({ object, goal }, scene) {
      const [, , height] = observed.position(scene);
      return { goal: atHeight(goal, height), origin: scene.putObject(atHeight(object, height)) };
    },
    markers: markGoal,
  };
}

function sweeping(inputs: RewardInputs, target: Vec3, slack: number, play: number): number {
  if (inputs.succeeded) return FULL;
  const grasped = snugGrasp(inputs, { radius: 0.02, slack }, play);
  return 2 * grasped + 6 * both(grasped, progress(inputs.origin, inputs.object, target, PLACED));
}

export const PUSHING = {
  push: {
    ...onTable(PUCK),
    scene: "push_v3",
    layout: { ...OPEN_TABLE, goal: box([-0.1, 0.1], [0.8, 0.9], [0.01, 0.02]) },
    success: [atGoal(PLACED)],
    reward(inputs) {
      if (inputs.succeeded) return FULL;
      const grasped = grasp(inputs, PUCK_CAGE);
      const placed = progress(inputs.origin, inputs.object, inputs.goal, PLACED);
      return isAtHand(inputs, 0.02) ? 1 + 4 * grasped + 5 * placed : 2 * grasped;
    },
  },

  "push-wall": {
    ...onTable(atGeom("objGeom")),
    scene: "push_wall_v3",
    layout: { ...WALLED_TABLE, goal: box([-0.05, 0.05], [0.85, 0.9], [0.01, 0.02]) },
    success: [atGoal(0.07)],
    reward(inputs) {
      const { origin, object, goal } = inputs;
      if (gap(object, goal) < PLACED) return FULL;
      const base = 2 * grasp(inputs, PUCK_CAGE);
      if (!isAtHand(inputs, 0.02)) return base;
      if (object[1] > 0.75) return base + 5 + 3 * progress(origin, object, goal, PLACED);
      return base + 1 + 4 * progress(origin, object, [-0.05, 0.77, object[2]], PLACED, SIDEWAYS);
    },
  },

  "push-back": {
    ...onTable(atGeom("objGeom")),
    scene: "push_back_v3",
    layout: {
      object: box([-0.1, 0.1], [0.8, 0.85], 0.02),
      goal: box([-0.1, 0.1], [0.6, 0.7], [0.0199, 0.0201]),
      apart: 0.15,
    },
    success: [atGoal(0.07)],
    reward(inputs) {
      const { origin, object, goal, opening } = inputs;
      if (gap(object, goal) < PLACED) return FULL;
      const placed = progress(origin, object, goal, PLACED);
      const isUnderWay = isAtHand(inputs, 0.01) && opening < 0.55 && gap(origin, goal) - gap(object, goal) > 0.01;
      return both(snugGrasp(inputs, { radius: 0.007, slack: 0.01 }, 0.003), placed) + (isUnderWay ? 1 + 5 * placed : 0);
    },
  },

  soccer: {
    scene: "soccer",
    layout: { object: box([-0.1, 0.1], [0.6, 0.7], 0.03), goal: box([-0.1, 0.1], [0.8, 0.9], 0), apart: 0.15 },
    objects: [atBody("soccer_ball", xyzw("bodies", "soccer_ball"))],
    fixtures: ({ goal }) => ({ goal_whole: goal }),
    arrange: asDrawn,
    markers: markGoal,
    success: [atGoal(0.07)],
    reward(inputs) {
      const { origin, object, goal } = inputs;
      const left = gap(object, goal, SIDEWAYS);
      if (left < 0.07) return FULL;
      const line = goal[1] - 0.1;
      const isWide = object[1] > line && Math.abs(object[0] - goal[0]) > 0.1;
      const overshoot = isWide ? (2 * (object[1] - line)) / (1 - line) : 0;
      // The margin is how far the ball has come, not how far it had to go.
      const placed = Math.max(tolerance(left, 0.07, gap(object, origin, SIDEWAYS)) - overshoot, 0);
      return 3 * snugGrasp(inputs, { radius: 0.013, slack: 0.005 }, 0.01) + 6.5 * placed;
    },
  },

  sweep: {
    scene: "sweep_v3",
    layout: { object: OPEN_TABLE.object },
    objects: [atBody("obj")],
    arrange: ({ object }, scene) => ({ goal: [0.5, object[1], 0.01], origin: scene.putObject(object) }),
    success: [atGoal(PLACED)],
    reward: (inputs) => sweeping(inputs, inputs.goal, 0.005, 0.01),
  },

  "sweep-into": {
    scene: "table_with_hole",
    layout: { ...OPEN_TABLE, goal: box([-0.001, 0.001], [0.8399, 0.8401], [0.0199, 0.0201]), apartFrom: HOLE },
    objects: [PUCK],
    arrange: ({ object }, scene) => ({ goal: HOLE, origin: scene.putObject(atHeight(object, scene.body("obj")[2])) }),
    success: [nearFromAbove(OBJECT, GOAL, PLACED)],
    reward: (inputs) => sweeping(inputs, atHeight(HOLE, inputs.object[2]), 0.01, 0.005),
  },
} satisfies Record<string, MetaworldTask>;
