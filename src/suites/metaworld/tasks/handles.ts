import { cos, sin } from "../../../math/portable.ts";
import { multiply, type Quat } from "../../../math/quaternion.ts";
import { add, type Vec3 } from "../../../math/vector.ts";
import { carrying, grasp, isAtHand, isCarried } from "../caging.ts";
import type { LayoutRule } from "../layout.ts";
import { atSite, wxyz } from "../observed.ts";
import type { Scene } from "../scene.ts";
import { bell, both, closing, FULL, gap, progress, tolerance, Z } from "../shaping.ts";
import { atGoal, GOAL, jointPast, near, nearAlong } from "../success.ts";
import type { MetaworldTask, RewardInputs } from "../task.ts";
import { box, fixture, HAND_BACK, HAND_DEEP, markGoal, PLACED, SHOULDER } from "./common.ts";

const FACING: LayoutRule = { object: box([-0.1, 0.1], [0.8, 0.9], [-0.001, 0.001]) };
/** Metres from the goal at which the dial and the faucet count as turned. */
const TURNED = 0.07;
/** From the dial's mark to where it is best pushed. */
const DIAL_PUSH: Vec3 = [0.05, 0.02, 0.09];
/** From the observed point of the opening faucet's handle to the one that is judged. */
const FAUCET_PUSH: Vec3 = [-0.04, 0, 0.03];
const FAUCET_DROP: Vec3 = [0, 0, -0.01];

function pressHandle(scene: string, layout: LayoutRule): MetaworldTask {
  return {
    scene,
    layout,
    objects: [atSite("handleStart")],
    fixtures: fixture("box"),
    arrange(_, scene) {
      scene.putJoint(-0.001);
      return { goal: scene.site("goalPress"), origin: scene.site("handleStart") };
    },
    success: [nearAlong("z", 0.02)],
    reward({ succeeded, origin, object, goal, tips, startTips }) {
      if (succeeded) return FULL;
      const reached = closing(gap(startTips, origin), gap(tips, object), 0.02);
      return FULL * both(reached, closing(gap(origin, goal, Z), gap(object, goal, Z), 0.02));
    },
  };
}

function turnFaucet({ succeeded, origin, goal, tips, startTips }: RewardInputs, handle: Vec3): number {
  if (succeeded) return FULL;
  const reached = closing(gap(startTips, origin), gap(tips, handle), 0.01, bell);
  return 4 * reached + 6 * closing(gap(origin, goal), gap(handle, goal), TURNED);
}

function dialMark(scene: Scene): Vec3 {
  const angle = scene.joint("knob_Joint_1");
  return add(scene.body("dial"), [0.05 * sin(angle), -0.05 * cos(angle), 0]);
}

/**
 * The original reads the frame of the knob's mesh, which each engine picks among the mesh's equal axes of inertia.
 * This is MuJoCo 3.12's pick: a quarter turn about the hinge, as (x, y, z, w).
 */
function leverTurn(scene: Scene): Quat {
  const [w, x, y, z] = multiply(scene.bodyQuat("lever_link1"), [Math.SQRT1_2, Math.SQRT1_2, 0, 0]);
  return [x, y, z, w];
}

const FAUCET = {
  scene: "faucet",
  handStart: HAND_BACK,
  handLow: HAND_DEEP,
  fixtures: fixture("faucetBase"),
} satisfies Partial<MetaworldTask>;

export const HANDLES = {
  "handle-press": pressHandle("handle_press", FACING),
  "handle-press-side": pressHandle("handle_press_sideways", {
    object: box([-0.35, -0.25], [0.65, 0.75], [-0.001, 0.001]),
  }),

  "handle-pull": {
    scene: "handle_press",
    layout: FACING,
    objects: [atSite("handleRight")],
    fixtures: fixture("box"),
    arrange({ object }, scene) {
      scene.putJoint(-0.1);
      return { goal: scene.site("goalPull"), origin: object };
    },
    success: [nearAlong("z", PLACED)],
    reward(inputs) {
      if (inputs.succeeded) return FULL;
      const placed = progress(inputs.origin, inputs.object, inputs.goal, PLACED, Z);
      // The original also asks for a lift, but of y against z, which the handle always passes.
      return carrying(grasp(inputs, { radius: 0.022, slack: 0.01 }), placed, isAtHand(inputs, 0.035));
    },
  },

  "handle-pull-side": {
    scene: "handle_press_sideways",
    layout: { object: box([-0.35, -0.25], [0.65, 0.75], 0) },
    objects: [atSite("handleCenter")],
    fixtures: fixture("box"),
    arrange(_, scene) {
      scene.putJoint(-0.1);
      return { goal: scene.site("goalPull"), origin: scene.site("handleCenter") };
    },
    success: [atGoal(0.08)],
    reward(inputs) {
      const { origin, object, goal } = inputs;
      if (gap(object, goal) < PLACED) return FULL;
      const grasped = grasp(inputs, { radius: 0.032, pad: 0.06, slack: 0.01 });
      return carrying(grasped, progress(origin, object, goal, PLACED), isCarried(inputs, 0.035));
    },
  },

  "faucet-open": {
    ...FAUCET,
    layout: { object: box([-0.05, 0.05], [0.8, 0.85], 0) },
    objects: [atSite("handleStartOpen", wxyz("faucetBase"), FAUCET_DROP)],
    arrange: ({ object }) => ({ goal: add(object, [0.175, 0, 0.125]), origin: object }),
    markers: ({ goal }) => ({ goal_open: goal }),
    success: [near({ label: "handle", at: (sight) => add(sight.object(0), FAUCET_PUSH) }, GOAL, TURNED)],
    reward: (inputs) => turnFaucet(inputs, add(inputs.object, FAUCET_PUSH)),
  },

  "faucet-close": {
    ...FAUCET,
    layout: { object: box([-0.1, 0.1], [0.8, 0.85], 0) },
    objects: [atSite("handleStartClose", wxyz("faucetBase"), FAUCET_DROP)],
    arrange({ object }, scene) {
      scene.physics.forward();
      return { goal: add(object, [-0.175, 0, 0.125]), origin: object };
    },
    markers: ({ goal }) => ({ goal_close: goal }),
    success: [atGoal(TURNED)],
    reward: (inputs) => turnFaucet(inputs, inputs.object),
  },

  "dial-turn": {
    scene: "dial",
    layout: { object: box([-0.1, 0.1], [0.7, 0.8], 0) },
    objects: [{ position: dialMark, turn: wxyz("dial") }],
    fixtures: fixture("dial"),
    arrange: ({ object }, scene) => ({ goal: add(object, [0, 0.03, 0.03]), origin: add(dialMark(scene), DIAL_PUSH) }),
    markers: markGoal,
    success: [atGoal(TURNED)],
    reward({ origin, object, goal, tips, startTips, grip }) {
      const reached = closing(gap(startTips, origin), gap(tips, add(object, DIAL_PUSH)), 0.005, bell);
      return FULL * both(both(reached, Math.max(grip, 0)), closing(gap(origin, goal), gap(object, goal), TURNED));
    },
  },

  "lever-pull": {
    scene: "lever_pull",
    handStart: HAND_BACK,
    handLow: HAND_DEEP,
    layout: { object: box([-0.1, 0.1], [0.7, 0.8], 0) },
    objects: [atSite("leverStart", leverTurn)],
    fixtures: fixture("lever"),
    arrange: ({ object }) => ({ goal: add(object, [0.12, 0, 0.45]), origin: add(object, [0.12, -0.2, 0.25]) }),
    markers: markGoal,
    success: [
      jointPast("LeverAxis", "below", -Math.PI / 2 + Math.PI / 24),
      jointPast("LeverAxis", "above", -Math.PI / 2 - Math.PI / 24),
    ],
    reward({ origin, object, goal, hand, startTips }) {
      const weights: Vec3 = [4, 1, 4];
      const first = gap(add(startTips, SHOULDER), origin, weights);
      const ready = tolerance(gap(add(hand, SHOULDER), object, weights), 0.02, first);
      return FULL * both(ready, progress(origin, object, goal, 0.04));
    },
  },
} satisfies Record<string, MetaworldTask>;
