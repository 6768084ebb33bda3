import { clamp } from "../../math/portable.ts";
import type { Vec3 } from "../../math/vector.ts";
import type { Physics, Snapshot } from "../../physics/physics.ts";
import type { Controller } from "../../robots/control/controller.ts";
import { unitChannel } from "../../robots/control/controller-parts.ts";
import type { MetaworldTask } from "./task.ts";

export const SUBSTEPS = 5;
export const HAND_START: Vec3 = [0, 0.6, 0.2];
/** Metres that an action of 1 moves the hand's target. */
const MOVE = 0.01;
const HAND_LOW: Vec3 = [-0.5, 0.4, 0.05];
const HAND_HIGH: Vec3 = [0.5, 1, 0.5];
const SETTLING_STEPS = 250;
/** The original leaves it unnormalised. */
const POINTING_DOWN = [1, 0, 1, 0];
/** The scene's one equality holds the hand exactly on the mocap body: no anchor, no offset, a torque scale of 5. */
const WELD = [0, 0, 0, 0, 0, 0, -1, 0, 0, 0, 5];

function drive({ data }: Physics, grip: number): void {
  data.mocap_quat.set(POINTING_DOWN);
  data.ctrl[0] = grip;
  data.ctrl[1] = -grip;
}

/** Actions add up on the mocap body, not on the hand, so the two drift apart while the hand is blocked. */
export function handController(physics: Physics, { handLow = HAND_LOW }: MetaworldTask): Controller {
  return {
    channels: ["x", "y", "z", "gripper"].map(unitChannel),
    command(action) {
      const target = physics.data.mocap_pos;
      for (let axis = 0; axis < 3; axis++)
        target[axis] = clamp(target[axis] + MOVE * action[axis], handLow[axis], HAND_HIGH[axis]);
      drive(physics, action[3]);
    },
  };
}

/**
 * Gives a function that lets the weld drag the arm from its zero pose to the task's start, and leaves poses a physics
 * step old. Only the fixtures bear on the outcome, so the last is kept under `fixtures`.
 */
export function handSettler(physics: Physics, { handStart = HAND_START }: MetaworldTask): (fixtures: string) => void {
  let last: { fixtures: string; beforeLastStep: Snapshot } | undefined;
  return (fixtures) => {
    physics.model.eq_data.set(WELD);
    physics.resetData();
    if (last?.fixtures === fixtures) physics.restore(last.beforeLastStep);
    else {
      physics.data.mocap_pos.set(handStart);
      drive(physics, -1);
      physics.step(SETTLING_STEPS - 1);
      last = { fixtures, beforeLastStep: physics.save() };
    }
    physics.step(1);
  };
}
