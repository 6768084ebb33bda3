import { clamp } from "../../math/portable.ts";
import { keyframePose } from "../../physics/engine/keyframes.ts";
import type { Physics } from "../../physics/physics.ts";
import type { Controller, ControllerConfig } from "./controller.ts";
import { badController, motorOn, shortName } from "./controller-parts.ts";
import { aiming, forEach } from "./target-rule.ts";

/** A position servo in software on each joint's motor: by default, on the joints that `actuators` drive. */
export function pdController(
  config: Extract<ControllerConfig, { type: "pd" }>,
  physics: Physics,
  actuators: readonly number[],
): Controller {
  const joints = config.joints ?? [...new Set(actuators.flatMap((id) => physics.index.actuators[id].joint ?? []))];
  if (joints.length === 0) throw badController('The action type "pd" finds no motor on a joint to drive.');
  const motors = joints.map((joint) => motorOn(physics, joint, "pd", "joint_targets"));
  const bounds = joints.map((joint) => {
    const { name, range } = physics.index.joints[joint];
    // Walking policies aim past a joint's limit to get more torque, so only a sum of changes stops there.
    const [low, high] = range && config.max_delta !== undefined ? range : [-Infinity, Infinity];
    return { label: shortName(name), low, high };
  });
  const kp = forEach("kp", config.kp, bounds);
  const kd = forEach("kd", config.kd, bounds);
  const positionsIn = (qpos: Float64Array): number[] => motors.map(({ qposAddress }) => qpos[qposAddress]);
  const { channels, next } = aiming(config, bounds, (keyframe) => positionsIn(keyframePose(physics, keyframe)));
  const targets = physics.allocateMemory(joints.length);

  return {
    channels,
    actuators: motors.map(({ actuator }) => actuator),
    start() {
      targets.set(positionsIn(physics.data.qpos));
    },
    command(action) {
      for (let at = 0; at < targets.length; at++) targets[at] = next(at, action[at], targets[at]);
    },
    beforeSubstep() {
      const { ctrl, qpos, qvel } = physics.data;
      for (let at = 0; at < motors.length; at++) {
        const { actuator, qposAddress, dofAddress, gain, low, high } = motors[at];
        const torque = kp[at] * (targets[at] - qpos[qposAddress]) - kd[at] * qvel[dofAddress];
        ctrl[actuator] = clamp(torque / gain, low, high);
      }
    },
  };
}
