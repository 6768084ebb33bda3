import { add, type Vec3 } from "../../../math/vector.ts";
import { carrying, grasp, isAtHand, isCarried, isRaised, sidedGrasp, strictGrasp } from "../caging.ts";
import { atBody, atGeom, PUCK } from "../observed.ts";
import { atHeight, both, clearance, FULL, funnel, gap, progress, XY } from "../shaping.ts";
import { atGoal, nearWeighted, OBJECT } from "../success.ts";
import type { MetaworldTask, RewardInputs } from "../task.ts";
import { asDrawn, box, HAND_DEEP, markGoal, OPEN_TABLE, PLACED, WALLED_TABLE } from "./common.ts";

/** The ball is aimed at a point over the hoop, and height counts double. */
const HOOP = { height: 0.3, radius: 0.08, weights: [1, 1, 2] as Vec3 };
/** Metres: the height of the shelf's board, and the reach of the space in front of and under it. */
const SHELF = { height: 0.24, reach: 0.15 };

/** Takes away from `placed` as the block gets under the shelf's board. */
function besideShelf({ object: [x, y, z], goal }: RewardInputs, placed: number): number {
  const depth = (y - (goal[1] - SHELF.reach)) / SHELF.reach;
  if (z <= 0 || z >= SHELF.height || Math.abs(x - goal[0]) >= SHELF.reach || depth <= 0) return placed;
  return y > goal[1] ? 0 : Math.max(placed - both(depth, 1 - z / SHELF.height), 0);
}

export const CARRYING = {
  "pick-place": {
    scene: "pick_place_v3",
    layout: OPEN_TABLE,
    objects: [PUCK],
    arrange: asDrawn,
    markers: markGoal,
    success: [atGoal(0.07)],
    reward(inputs) {
      const { origin, object, goal } = inputs;
      if (gap(object, goal) < PLACED) return FULL;
      const grasped = sidedGrasp(inputs, { radius: 0.015, slack: 0.005 });
      return carrying(grasped, progress(origin, object, goal, PLACED), isCarried(inputs, 0.02));
    },
  },

  "pick-place-wall": {
    scene: "pick_place_wall_v3",
    layout: WALLED_TABLE,
    objects: [atGeom("objGeom")],
    arrange: asDrawn,
    markers: markGoal,
    success: [atGoal(0.07)],
    reward(inputs) {
      const { origin, object, goal } = inputs;
      if (gap(object, goal) < PLACED) return FULL;
      const overWall = progress(origin, object, [goal[0], 0.77, 0.25], PLACED, [1, 1, 3]);
      const base = both(strictGrasp(inputs, { radius: 0.015, slack: 0.005 }), overWall);
      if (!isCarried(inputs, 0.02, 0.015)) return base;
      return base + (object[1] > 0.75 ? 5 + 3 * progress(origin, object, goal, PLACED) : 1 + 4 * overWall);
    },
  },

  "pick-out-of-hole": {
    scene: "pick_out_of_hole",
    handLow: [-0.5, 0.4, -0.05],
    layout: { object: box(0, 0.75, 0.02), goal: box([-0.1, 0.1], [0.5, 0.6], [0.15, 0.3]), apart: 0.15 },
    objects: [atBody("obj")],
    arrange: asDrawn,
    markers: markGoal,
    success: [atGoal(0.07)],
    reward(inputs) {
      const { origin, object, goal, tips, opening } = inputs;
      if (gap(object, goal) < PLACED) return FULL;
      const placed = progress(origin, object, goal, 0.02);
      const clear = clearance(tips[2], funnel(gap(tips, origin, XY), 0.03, 0.015, 0.15), 0.02);
      const isHeld = isCarried(inputs, 0.04, 0.02) && opening >= 0.33;
      const grasped = grasp(inputs, { radius: 0.015, pad: 0.02, slack: 0.03, effort: 0.1 });
      return carrying(grasped, placed, isHeld, both(placed, clear));
    },
  },

  "bin-picking": {
    scene: "bin_picking",
    handLow: [-0.5, 0.4, 0.07],
    layout: {
      object: box([-0.21, -0.03], [0.65, 0.75], 0.02),
      goal: box([0.1199, 0.1201], [0.699, 0.701], [-0.001, 0.001]),
    },
    objects: [atBody("obj")],
    arrange: ({ object }, scene) => ({
      origin: scene.putObject(atHeight(object, scene.body("obj")[2])),
      goal: scene.body("bin_goal"),
    }),
    success: [atGoal(PLACED)],
    reward(inputs) {
      const { origin, firstObject, object, goal, hand, opening } = inputs;
      if (inputs.succeeded) return FULL;
      const placed = progress(firstObject, object, goal, PLACED);
      const floors = [origin, goal].map((bin) => funnel(gap(hand, bin, XY), 0.03, 0.02, 0.2));
      const clear = clearance(hand[2], Math.min(...floors), 0.05);
      const isHeld = gap(hand, object) < 0.04 && isRaised(inputs, 0.02) && opening >= 0.43;
      return carrying(grasp(inputs, { radius: 0.015, slack: 0.01, effort: 0.7 }), placed, isHeld, both(placed, clear));
    },
  },

  "hand-insert": {
    scene: "table_with_hole",
    handLow: HAND_DEEP,
    layout: {
      object: box([-0.1, 0.1], [0.6, 0.7], 0.05),
      goal: box([-0.04, 0.04], [0.8, 0.88], [-0.0201, -0.0199]),
      apart: 0.15,
    },
    objects: [atBody("obj")],
    arrange: asDrawn,
    markers: markGoal,
    success: [atGoal(PLACED)],
    reward(inputs) {
      if (inputs.succeeded) return FULL;
      const placed = progress(inputs.origin, inputs.object, inputs.goal, PLACED);
      const grasped = grasp(inputs, { radius: 0.015, slack: 0.005 });
      return both(grasped, placed) + (isAtHand(inputs, 0.02) ? 1 + 7 * placed : 0);
    },
  },

  "shelf-place": {
    scene: "shelf_placing",
    layout: {
      object: box([-0.1, 0.1], [0.5, 0.6], [0.019, 0.021]),
      goal: box([-0.1, 0.1], [0.8, 0.9], [0.299, 0.301]),
      apart: 0.1,
    },
    objects: [PUCK],
    fixtures: ({ goal }) => ({ shelf: add(goal, [0, 0, -0.3]) }),
    arrange: ({ object, goal }, scene) => ({ goal, origin: scene.putObject(atHeight(object, scene.body("obj")[2])) }),
    success: [atGoal(0.07)],
    reward(inputs) {
      const { origin, object, goal } = inputs;
      if (gap(object, goal) < PLACED) return FULL;
      const placed = progress(origin, object, goal, PLACED);
      const grasped = strictGrasp(inputs, { radius: 0.02, slack: 0.01 });
      return carrying(grasped, placed, isCarried(inputs, 0.025), besideShelf(inputs, placed));
    },
  },

  basketball: {
    scene: "basketball",
    layout: {
      object: box([-0.1, 0.1], [0.6, 0.7], [0.0299, 0.0301]),
      goal: box([-0.1, 0.1], [0.85, 0.9000001], 0),
      apart: 0.15,
    },
    objects: [atBody("bsktball")],
    fixtures: ({ goal }) => ({ basket_goal: goal }),
    arrange: ({ object }, scene) => ({ origin: scene.putObject(atHeight(object, 0.03)), goal: scene.site("goal") }),
    success: [
      nearWeighted(
        OBJECT,
        { label: "over the hoop", at: (sight) => atHeight(sight.goal(), HOOP.height) },
        HOOP.radius,
        HOOP.weights,
      ),
    ],
    reward(inputs) {
      if (inputs.succeeded) return FULL;
      const { origin, object, goal } = inputs;
      const isHeld = isCarried(inputs, 0.035);
      const grasped = isHeld ? 1 : grasp(inputs, { radius: 0.025, pad: 0.06, slack: 0.005 });
      const placed = progress(origin, object, atHeight(goal, HOOP.height), HOOP.radius, HOOP.weights);
      return carrying(grasped, placed, isHeld);
    },
  },
} satisfies Record<string, MetaworldTask>;
