import type { Quat } from "../../../math/quaternion.ts";
import { add, type Vec3 } from "../../../math/vector.ts";
import { carrying, grasp, isCarried, reachingGrasp } from "../caging.ts";
import { atSite, wxyz, xyzw } from "../observed.ts";
import { AFTER_ARM, type Scene } from "../scene.ts";
import { alignment, atHeight, both, FULL, funnel, gap, progress, tolerance, XY } from "../shaping.ts";
import { atGoal, beyond, GOAL, nearFromAbove, nearWeighted, OBJECT, site } from "../success.ts";
import type { MetaworldTask } from "../task.ts";
import { asDrawn, box, fixture, HAND_BACK, markGoal, PLACED } from "./common.ts";
import { alongHandle, HANDLE_CAGE, LYING_ACROSS, lifting } from "./wielding.ts";

const RING = atSite("RoundNut-8", wxyz("RoundNut"));
const RING_CENTRE = site("RoundNut");
const PEG_WEIGHTS: Vec3 = [1, 2, 2];
const UNTURNED: Quat = [1, 0, 0, 0];

/** Falls from 1 to 0 across one of the two blocks of space in which the peg's head would hit the box. */
function clearOfBox(scene: Scene, head: Vec3, block: 1 | 2): number {
  const worst = scene.site(`bottom_right_corner_collision_box_${block}`);
  const best = scene.site(`top_left_corner_collision_box_${block}`);
  const shares = head.map((at, axis) => (at - worst[axis]) / (best[axis] - worst[axis]));
  return shares.every((share) => share >= 0 && share <= 1) ? shares[0] * shares[1] * shares[2] : 1;
}

export const PEGS = {
  assembly: {
    scene: "assembly_peg",
    layout: { object: box(0, 0.6, 0.02), goal: box([-0.1, 0.1], [0.75, 0.85], 0.1), apart: 0.1 },
    objects: [RING],
    fixtures: ({ goal }) => ({ peg: add(goal, [0, 0, -0.05]) }),
    arrange: asDrawn,
    markers: ({ goal }) => ({ pegTop: goal }),
    success: [nearFromAbove(RING_CENTRE, GOAL, 0.02), beyond("z", GOAL, RING_CENTRE)],
    reward(inputs) {
      if (inputs.succeeded) return FULL;
      const centre = inputs.scene.site("RoundNut");
      const sideways = gap(centre, inputs.goal, XY);
      const aim = atHeight(inputs.goal, funnel(sideways, 0.01, 0.02, 0.2));
      const isUp = centre[2] > 0.02 || sideways < 0.01;
      const placed = 0.1 * Number(isUp) + 0.9 * tolerance(gap(centre, aim, [1, 1, 3]), 0.02, 0.4);
      const grasped = reachingGrasp(alongHandle(inputs, 0.02), HANDLE_CAGE, 0.01);
      return (2 * grasped + 6 * placed) * alignment(inputs.turn, LYING_ACROSS, 0.4);
    },
  },

  disassemble: {
    scene: "assembly_peg",
    handStart: HAND_BACK,
    layout: {
      object: box([0, 0.1], [0.6, 0.75], [0.025, 0.02501]),
      goal: box([-0.1, 0.1], [0.6, 0.75], [0.1699, 0.1701]),
      apart: 0.1,
    },
    objects: [RING],
    fixtures: ({ object }) => ({ peg: add(object, [0, 0, 0.03]) }),
    arrange: ({ object }, scene) => ({ goal: add(object, [0, 0, 0.15]), origin: scene.putObject(object) }),
    markers: ({ origin }) => ({ pegTop: add(origin, [0, 0, 0.08]) }),
    success: [beyond("z", OBJECT, GOAL)],
    reward(inputs) {
      if (inputs.succeeded) return FULL;
      const placed = lifting(inputs.scene.site("RoundNut"), add(inputs.goal, [0, 0, 0.1]));
      const grasped = grasp(alongHandle(inputs, 0.02), HANDLE_CAGE);
      return (2 * grasped + 6 * placed) * alignment(inputs.turn, LYING_ACROSS, 0.4);
    },
  },

  "peg-insert-side": {
    scene: "peg_insertion_side",
    layout: {
      object: box([0, 0.2], [0.5, 0.7], 0.02),
      goal: box([-0.35, -0.25], [0.4, 0.7], [-0.001, 0.001]),
      apart: 0.1,
    },
    objects: [atSite("pegGrasp", xyzw("sites", "pegGrasp"))],
    fixtures: ({ goal }) => ({ box: goal }),
    arrange({ object, goal }, scene) {
      // The head is noted before the peg is moved to its start.
      const landmark = scene.site("pegHead");
      return { goal: add(goal, [0.03, 0, 0.13]), origin: scene.putObject(object), landmark };
    },
    markers: markGoal,
    success: [nearWeighted(site("pegHead"), GOAL, 0.07, PEG_WEIGHTS)],
    reward(inputs) {
      const { succeeded, scene, landmark, goal } = inputs;
      if (succeeded) return FULL;
      const head = scene.site("pegHead");
      const clear = both(clearOfBox(scene, head, 1), clearOfBox(scene, head, 2));
      const isHeld = isCarried(inputs, 0.08);
      const grasped = isHeld ? 1 : grasp(inputs, { radius: 0.0075, pad: 0.03, slack: 0.005 });
      return carrying(grasped, both(progress(landmark, head, goal, 0.07, PEG_WEIGHTS), clear), isHeld);
    },
  },

  "peg-unplug-side": {
    scene: "peg_unplug_side",
    layout: { object: box([-0.25, -0.15], [0.6, 0.8], [-0.001, 0.001]) },
    objects: [atSite("pegEnd", wxyz("plug1"))],
    fixtures: fixture("box"),
    arrange({ object }, scene) {
      const plug = add(object, [0.044, 0, 0.131]);
      // It keeps any spin that it has.
      scene.put(AFTER_ARM, [...plug, ...UNTURNED], [AFTER_ARM, AFTER_ARM + 3]);
      return { goal: add(plug, [0.15, 0, 0]), origin: scene.site("pegEnd") };
    },
    markers: markGoal,
    success: [atGoal(0.07)],
    reward(inputs) {
      const { origin, object, goal, tips, opening } = inputs;
      if (gap(object, goal) <= PLACED) return FULL;
      const isComing = opening > 0.5 && object[0] - origin[0] > 0.015 && gap(tips, object) < 0.035;
      const grasped = grasp(inputs, { radius: 0.025, slack: 0.005, effort: 0.8 });
      return 2 * grasped + (isComing ? 1 + 5 * progress(origin, object, goal, PLACED) : 0);
    },
  },
} satisfies Record<string, MetaworldTask>;
