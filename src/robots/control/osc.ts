import { clamp } from "../../math/portable.ts";
import { fromRotationVector, rotate } from "../../math/quaternion.ts";
import { add, scale, vec3At } from "../../math/vector.ts";
import type { Physics } from "../../physics/physics.ts";
import type { Arm, Tool } from "../robot.ts";
import { ArmReading } from "./arm-reading.ts";
import type { Controller, ControllerConfig } from "./controller.ts";
import { motorOn, unitChannel } from "./controller-parts.ts";
import { oscTorques } from "./osc-torques.ts";

type Config = Extract<ControllerConfig, { type: "osc_pose" }>;

/** robosuite's own settings. */
export const OSC_POSE: Config = { type: "osc_pose", max_move: 0.05, max_turn: 0.5, stiffness: 150 };

const CHANNELS = ["x", "y", "z", "turn x", "turn y", "turn z"];

/**
 * robosuite's OSC_POSE. As there, an episode's first physics step acts on the reading that `start` took, and the
 * posture at `start` is the one that spare joints return to.
 */
export function oscController(config: Config, physics: Physics, { joints, tool }: Arm & { tool: Tool }): Controller {
  const motors = joints.map((joint) => motorOn(physics, joint, "osc_pose", "end_effector"));
  const arm = new ArmReading(physics, joints, tool);
  const goal = physics.allocateMemory(arm.frame.length);
  const posture = physics.allocateMemory(motors.length);
  const hasStepped = physics.allocateMemory(1);
  const torquesNow = oscTorques(arm, goal, posture, config.stiffness);
  /** Until the first physics step after it was commanded. */
  let newAction: Float64Array | undefined;

  function aim(action: Float64Array): void {
    goal.set(add(vec3At(arm.frame, 0), scale(vec3At(action, 0), config.max_move)));
    const turn = vec3At(action, 1);
    // With no turn at all the last goal stands, so that the hand does not drift.
    if (turn.every((part) => part === 0)) return;
    const quat = fromRotationVector(scale(turn, config.max_turn));
    for (let axis = 1; axis <= 3; axis++) goal.set(rotate(quat, vec3At(arm.frame, axis)), 3 * axis);
  }

  function control(): void {
    if (hasStepped[0]) arm.update();
    hasStepped[0] = 1;
    if (newAction) aim(newAction);
    newAction = undefined;

    const torques = torquesNow();
    const { ctrl, qfrc_bias, qfrc_gravcomp } = physics.data;
    for (let at = 0; at < motors.length; at++) {
      const { actuator, dofAddress, gain, low, high } = motors[at];
      ctrl[actuator] = clamp((torques[at] + qfrc_bias[dofAddress] - qfrc_gravcomp[dofAddress]) / gain, low, high);
    }
  }

  return {
    channels: CHANNELS.map(unitChannel),
    actuators: motors.map(({ actuator }) => actuator),
    start() {
      arm.update();
      goal.set(arm.frame);
      posture.set(arm.positions);
    },
    command(action) {
      newAction = action;
    },
    control,
  };
}
