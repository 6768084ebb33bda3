import { clamp } from "../math/portable.ts";
import { keyframePose } from "../physics/keyframes.ts";
import type { Physics } from "../physics/physics.ts";
import type { Controller, ControllerConfig } from "./controller.ts";
import {
  actionSpace,
  badController,
  driveGripper,
  gripperChannels,
  servoJoint,
  shortName,
  unitChannel,
} from "./controller-parts.ts";
import { endEffectorController } from "./end-effector.ts";
import { holdingControl } from "./home.ts";
import { oscController } from "./osc.ts";
import type { Robot } from "./robot.ts";

type Config<Type> = Extract<ControllerConfig, { type: Type }>;

/** Throws `bad-controller` where `config` does not fit the robot. */
export function createController(
  config: ControllerConfig,
  physics: Physics,
  robot: Robot | undefined,
  substeps: number,
): Controller {
  if (config.type === "actuators") return actuatorController(config, physics, substeps);
  if (!robot) throw badController(`The action type "${config.type}" needs a robot, and the scene has no single one.`);
  if (config.type === "joint_targets") return jointController(config, physics, robot, substeps);
  if (config.type === "end_effector") return endEffectorController(config, physics, robot, substeps);
  if (config.type === "osc_pose") return oscController(config, physics, robot, substeps);
  return baseController(config, physics, robot, substeps);
}

function actuatorController({ scale, offset }: Config<"actuators">, physics: Physics, substeps: number): Controller {
  const { actuators } = physics.index;
  const offsets = offset === undefined ? actuators.map(() => 0) : keyframeControls(physics, offset);
  const channels = actuators.map(({ name, range = [-Infinity, Infinity] }, id) => {
    const ends = range.map((end) => (end - offsets[id]) / scale);
    return { label: shortName(name) || `actuator ${id}`, low: Math.min(...ends), high: Math.max(...ends) };
  });
  return {
    space: actionSpace(channels),
    start() {},
    step(action, afterEach) {
      const { ctrl } = physics.data;
      for (let id = 0; id < offsets.length; id++) ctrl[id] = offsets[id] + scale * action[id];
      physics.step(substeps, afterEach);
    },
  };
}

function keyframeControls(physics: Physics, keyframe: number): number[] {
  const { actuators } = physics.index;
  const pose = keyframePose(physics, keyframe);
  return actuators.map(
    (actuator, id) =>
      holdingControl(physics, actuator, pose) ?? physics.model.key_ctrl[keyframe * actuators.length + id],
  );
}

function jointController(
  { max_delta }: Config<"joint_targets">,
  physics: Physics,
  robot: Robot,
  substeps: number,
): Controller {
  const joints = controlledJoints(physics, robot).map((joint) => servoJoint(physics, joint, "position"));
  if (joints.length === 0) throw badController(`The robot "${robot.name}" has no actuator on a joint.`);
  const targets = physics.allocateMemory(joints.length);
  const channels = max_delta === undefined ? joints : joints.map(({ label }) => unitChannel(label));
  return {
    space: actionSpace([...channels, ...gripperChannels(robot)]),
    start() {
      targets.set(joints.map((joint) => physics.data.qpos[joint.qposAddress]));
    },
    step(action, afterEach) {
      for (const [at, { actuator, scale, low, high }] of joints.entries()) {
        targets[at] = max_delta === undefined ? action[at] : clamp(targets[at] + max_delta * action[at], low, high);
        physics.data.ctrl[actuator] = scale * targets[at];
      }
      driveGripper(physics, robot, action);
      physics.step(substeps, afterEach);
    },
  };
}

/** The arm or, for a robot without one such as a quadruped, every joint that it drives but the gripper's. */
function controlledJoints({ index }: Physics, robot: Robot): readonly number[] {
  if (robot.armJoints.length > 0) return robot.armJoints;
  const others = robot.actuators.filter((id) => !robot.gripper?.drives?.some(({ actuator }) => actuator === id));
  return [...new Set(others.flatMap((id) => index.actuators[id].joint ?? []))];
}

function baseController(config: Config<"base_velocity">, physics: Physics, robot: Robot, substeps: number): Controller {
  if (!robot.wheels)
    throw badController(`The action type "base_velocity" needs wheels, and the robot "${robot.name}" declares none.`);
  const { radius, track } = robot.wheels;
  const left = servoJoint(physics, robot.wheels.left, "velocity");
  const right = servoJoint(physics, robot.wheels.right, "velocity");
  return {
    space: actionSpace([unitChannel("speed"), unitChannel("turn")]),
    start() {},
    step(action, afterEach) {
      const speed = action[0] * config.max_speed;
      const spread = (action[1] * config.max_turn_rate * track) / 2;
      physics.data.ctrl[left.actuator] = (left.scale * (speed - spread)) / radius;
      physics.data.ctrl[right.actuator] = (right.scale * (speed + spread)) / radius;
      physics.step(substeps, afterEach);
    },
  };
}
