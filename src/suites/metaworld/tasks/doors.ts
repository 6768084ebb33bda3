import { add, type Vec3 } from "../../../math/vector.ts";
import { SUBSTEPS } from "../hand.ts";
import { atGeom, atSite, wxyz } from "../observed.ts";
import { bell, both, clearance, FULL, funnel, gap, tolerance, X, XY, Z } from "../shaping.ts";
import { atGoal, nearAlong } from "../success.ts";
import type { MetaworldTask, RewardInputs } from "../task.ts";
import { box, fixture, HAND_DEEP, markGoal, PLACED, SHOULDER } from "./common.ts";

const BESIDE_DOOR: Vec3 = [-0.5, 0.6, 0.2];
/** The original's right angle, in radians. */
const QUARTER_TURN = 1.5708;
const LOCK_WEIGHTS: Vec3 = [0.25, 1, 0.5];

const DOOR = {
  scene: "door_pull",
  layout: { object: box([0, 0.1], [0.85, 0.95], 0.15) },
  objects: [atGeom("handle")],
  fixtures: fixture("door"),
  markers: markGoal,
} satisfies Partial<MetaworldTask>;

const LOCK = {
  scene: "door_lock",
  handLow: HAND_DEEP,
  layout: { object: box([-0.1, 0.1], [0.8, 0.85], 0.15) },
  fixtures: fixture("door"),
} satisfies Partial<MetaworldTask>;

function lockTurned({ object, goal }: RewardInputs, axis: Vec3): number {
  return tolerance(gap(object, goal, axis), 0.005, 0.1);
}

export const DOORS = {
  "door-open": {
    ...DOOR,
    arrange({ object }, scene) {
      scene.putJoint(0);
      return { goal: add(object, [-0.3, -0.45, 0]), origin: object };
    },
    success: [nearAlong("x", 0.08)],
    reward({ succeeded, scene, hand, object, grip }) {
      if (succeeded) return FULL;
      const floor = funnel(gap(hand, add(object, [-0.05, 0, 0]), XY), 0.12, 0.04, 0.4);
      const hooked = tolerance(gap(hand, add(object, [0, 0.03, -0.01])), 0.06, 0.5);
      const ready = both(clearance(hand[2], floor, floor / 2), hooked);
      const angle = -scene.joint("doorjoint");
      const opened = 0.2 * Number(angle > Math.PI / 90) + 0.8 * tolerance((2 * Math.PI) / 3 - angle, 0.5, Math.PI / 3);
      return 2 * both(ready, (grip + 1) / 2) + 8 * opened;
    },
  },

  "door-close": {
    ...DOOR,
    handStart: BESIDE_DOOR,
    arrange({ object }, scene) {
      scene.putJoint(-QUARTER_TURN);
      return { goal: add(object, [0.2, -0.2, 0]), origin: object };
    },
    success: [atGoal(0.08)],
    reward({ origin, object, goal, tips }) {
      if (gap(object, goal) < PLACED) return FULL;
      const followed = tolerance(gap(tips, goal), PLACED / 4, gap(BESIDE_DOOR, object) + 0.1, bell);
      return 3 * followed + 6 * tolerance(gap(object, goal), PLACED, gap(origin, goal), bell);
    },
  },

  "door-lock": {
    ...LOCK,
    objects: [atSite("lockStartLock", wxyz("door_link"))],
    arrange(_, scene) {
      scene.physics.step(SUBSTEPS);
      const lock = scene.body("lock_link");
      return { goal: add(lock, [0, -0.04, -0.1]), origin: lock };
    },
    success: [nearAlong("z", 0.02)],
    reward(inputs) {
      // The original means the pad's first distance as the margin, but reads the current one.
      const reach = gap(inputs.scene.body("leftpad"), inputs.object, LOCK_WEIGHTS);
      return 2 * both(inputs.opening, tolerance(reach, 0.01, reach)) + 8 * lockTurned(inputs, Z);
    },
  },

  "door-unlock": {
    ...LOCK,
    objects: [atSite("lockStartUnlock", wxyz("door_link"))],
    arrange(_, scene) {
      scene.putJoint(QUARTER_TURN);
      const lock = scene.body("lock_link");
      return { goal: add(lock, [0.1, -0.04, 0]), origin: lock };
    },
    success: [nearAlong("x", 0.02)],
    reward(inputs) {
      const { scene, hand, startTips, object } = inputs;
      const first = gap(add(startTips, SHOULDER), scene.body("lock_link"), LOCK_WEIGHTS);
      return 2 * tolerance(gap(add(hand, SHOULDER), object, LOCK_WEIGHTS), 0.02, first) + 8 * lockTurned(inputs, X);
    },
  },
} satisfies Record<string, MetaworldTask>;
