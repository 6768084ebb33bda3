import { clamp } from "../math/portable.ts";
import { fromRotationVector, rotate } from "../math/quaternion.ts";
import { add, scale, vec3At } from "../math/vector.ts";
import type { Physics } from "../physics/physics.ts";
import { ArmReading } from "./arm-reading.ts";
import type { Controller, ControllerConfig } from "./controller.ts";
import { actionSpace, badController, gripperChannels, unitChannel } from "./controller-parts.ts";
import { oscTorques } from "./osc-torques.ts";
import type { Robot } from "./robot.ts";

type Config = Extract<ControllerConfig, { type: "osc_pose" }>;

/** robosuite's own settings. */
export const OSC_POSE: Config = { type: "osc_pose", max_move: 0.05, max_turn: 0.5, stiffness: 150 };

const CHANNELS = ["x", "y", "z", "turn x", "turn y", "turn z"];
/** How fast the gripper's command, which runs from −1 (open) to 1, changes in a second. */
const GRIPPER_RATE = 5;

interface Motor {
  actuator: number;
  dofAddress: number;
  gain: number;
  low: number;
  high: number;
}

function motorOn({ index }: Physics, joint: number): Motor {
  const { name, dofAddress } = index.joints[joint];
  const actuator = index.actuators.findIndex((entry) => entry.joint === joint && entry.motorGain !== undefined);
  const { motorGain: gain, range: [low, high] = [-Infinity, Infinity] } = index.actuators[actuator] ?? {};
  if (gain === undefined)
    throw badController(
      `The action type "osc_pose" needs a <motor> on the joint "${name}". For an arm with servos, use "end_effector".`,
    );
  return { actuator, dofAddress, gain, low, high };
}

/**
 * robosuite's OSC_POSE. As there, an episode's first physics step acts on the reading that `start` took, and the
 * posture at `start` is the one that spare joints return to.
 */
export function oscController(config: Config, physics: Physics, robot: Robot, substeps: number): Controller {
  if (!robot.tool || robot.armJoints.length === 0)
    throw badController(
      `The action type "osc_pose" needs a robot file with arm_joints and tool, which "${robot.name}" lacks.`,
    );
  const motors = robot.armJoints.map((joint) => motorOn(physics, joint));
  const drives = robot.gripper?.drives ?? [];
  const arm = new ArmReading(physics, robot.armJoints, robot.tool);
  const goal = physics.allocateMemory(arm.frame.length);
  const posture = physics.allocateMemory(motors.length);
  const grip = physics.allocateMemory(1);
  const hasStepped = physics.allocateMemory(1);
  const torquesNow = oscTorques(arm, goal, posture, config.stiffness);
  const gripStep = GRIPPER_RATE * physics.index.timestep;
  // These two last one call of `step`.
  let newAction: Float64Array | undefined;
  let gripChange = 0;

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
    grip[0] = clamp(grip[0] + gripChange, -1, 1);
    for (let at = 0; at < drives.length; at++) {
      const { actuator, open, closed } = drives[at];
      ctrl[actuator] = (open + closed + grip[0] * (closed - open)) / 2;
    }
  }

  return {
    space: actionSpace([...CHANNELS.map(unitChannel), ...gripperChannels(robot)]),
    start() {
      arm.update();
      goal.set(arm.frame);
      posture.set(arm.positions);
    },
    step(action, afterEach) {
      newAction = action;
      gripChange = drives.length > 0 ? gripStep * Math.sign(action[CHANNELS.length]) : 0;
      physics.stepWithControl(substeps, control, afterEach);
    },
  };
}
