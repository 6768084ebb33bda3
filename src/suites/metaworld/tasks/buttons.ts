import { square } from "../../../math/portable.ts";
import { add, type Vec3 } from "../../../math/vector.ts";
import { atBody, atSite, wxyz } from "../observed.ts";
import { both, gap, tolerance, Y, Z } from "../shaping.ts";
import { nearAlong } from "../success.ts";
import type { MetaworldTask, RewardInputs } from "../task.ts";
import { putMug } from "./coffee.ts";
import { box, fixture, HAND_BACK } from "./common.ts";

/** Metres from the button's body to its face. */
const FACE = 0.193;

function nearButton({ tips, startTips, object }: RewardInputs, radius: number): number {
  return tolerance(gap(tips, object), radius, gap(startTips, object));
}

/** The landmark is the button's face before it is pressed. */
function pressed({ object, goal, landmark }: RewardInputs, axis: Vec3): number {
  return tolerance(gap(object, goal, axis), 0.005, gap(landmark, goal, axis));
}

function pressFromFront(inputs: RewardInputs): number {
  const isTouching = gap(inputs.tips, inputs.object) <= 0.05;
  return 2 * both(inputs.opening, nearButton(inputs, 0.05)) + (isTouching ? 8 * pressed(inputs, Y) : 0);
}

/** `fingers` is the share that the gripper's opening earns. */
function fromAbove(scene: string, fingers: (opening: number) => number): MetaworldTask {
  return {
    scene,
    handStart: HAND_BACK,
    layout: { object: box([-0.1, 0.1], [0.8, 0.9], 0.115) },
    objects: [atBody("button", wxyz("button"), [0, 0, FACE])],
    fixtures: fixture("box"),
    arrange({ object }, scene) {
      scene.physics.forward();
      return { goal: scene.site("hole"), origin: object, landmark: scene.site("buttonStart") };
    },
    success: [nearAlong("z", 0.024)],
    reward(inputs) {
      const isTouching = gap(inputs.tips, inputs.object) <= 0.03;
      return 5 * both(fingers(inputs.opening), nearButton(inputs, 0.01)) + (isTouching ? 5 * pressed(inputs, Z) : 0);
    },
  };
}

const FACING_BUTTON = {
  handStart: HAND_BACK,
  objects: [atBody("button", wxyz("button"), [0, -FACE, 0])],
  fixtures: fixture("box"),
  arrange({ object }, scene) {
    scene.putJoint(0);
    return { goal: scene.site("hole"), origin: object, landmark: scene.site("buttonStart") };
  },
} satisfies Partial<MetaworldTask>;

export const BUTTONS = {
  "button-press-topdown": fromAbove("button_press_topdown", (opening) => 1 - opening),
  "button-press-topdown-wall": fromAbove("button_press_topdown_wall", (opening) => opening),

  "button-press": {
    ...FACING_BUTTON,
    scene: "button_press",
    layout: { object: box([-0.1, 0.1], [0.85, 0.9], 0.115) },
    success: [nearAlong("y", 0.02)],
    reward: pressFromFront,
  },

  "button-press-wall": {
    ...FACING_BUTTON,
    scene: "button_press_wall",
    layout: { object: box([-0.05, 0.05], [0.85, 0.9], [0.1149, 0.1151]) },
    success: [nearAlong("y", 0.03)],
    reward: (inputs) =>
      gap(inputs.tips, inputs.object) > 0.07
        ? 2 * both((1 - inputs.opening) / 2, nearButton(inputs, 0.01))
        : 4 + 2 * inputs.opening + 4 * square(pressed(inputs, Y)),
  },

  "coffee-button": {
    scene: "coffee",
    handStart: HAND_BACK,
    layout: { object: box([-0.1, 0.1], [0.8, 0.9], [-0.001, 0.001]) },
    objects: [atSite("buttonStart", () => [1, 0, 0, 0])],
    fixtures: fixture("coffee_machine"),
    arrange({ object }, scene) {
      const mug = putMug(scene, add(object, [0, -0.22, 0]));
      const button = add(mug, [0, 0, 0.3]);
      return { goal: add(button, [0, 0.03, 0]), origin: object, landmark: button };
    },
    success: [nearAlong("y", 0.02)],
    reward: pressFromFront,
  },
} satisfies Record<string, MetaworldTask>;
