// A gripper's one number is +1 to close and −1 to open.
import { clamp } from "../../math/portable.ts";
import type { Physics } from "../../physics/physics.ts";
import type { Gripper } from "../robot.ts";
import type { Controller } from "./controller.ts";
import { unitChannel } from "./controller-parts.ts";

/** How fast a ramped gripper's command changes in a second. */
const RAMP_RATE = 5;

export function gripperController(physics: Physics, { name, drives }: Gripper): Controller {
  return {
    channels: [unitChannel(name)],
    actuators: drives.map(({ actuator }) => actuator),
    command(action) {
      const closing = (action[0] + 1) / 2;
      for (const { actuator, open, closed } of drives) physics.data.ctrl[actuator] = open + closing * (closed - open);
    },
  };
}

/** robosuite's: the action's sign alone moves the command, a little in each physics step. */
export function rampedGripperController(physics: Physics, { name, drives }: Gripper): Controller {
  const grip = physics.allocateMemory(1);
  const change = physics.allocateMemory(1);
  return {
    channels: [unitChannel(name)],
    actuators: drives.map(({ actuator }) => actuator),
    command(action) {
      change[0] = RAMP_RATE * physics.index.timestep * Math.sign(action[0]);
    },
    control() {
      grip[0] = clamp(grip[0] + change[0], -1, 1);
      for (const { actuator, open, closed } of drives)
        physics.data.ctrl[actuator] = (open + closed + grip[0] * (closed - open)) / 2;
    },
  };
}
