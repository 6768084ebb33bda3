import { clamp } from "../../math/portable.ts";
import type { Physics } from "../../physics/physics.ts";
import type { ActuatorEntry, SceneIndex } from "../../physics/scene-index.ts";
import type { Arm } from "../robot.ts";
import type { Channel, Controller } from "./controller.ts";
import { badController, servoJoint, shortName, targetRange, unitChannel } from "./controller-parts.ts";

/** A position servo on a joint or a tendon. */
interface Target extends Channel {
  actuator: number;
  scale: number;
  position(): number;
}

/** With `max_delta`, each action is a change. */
export function jointController(physics: Physics, found: readonly Target[], max_delta?: number): Controller {
  const servos = [...new Map(found.map((target) => [target.actuator, target])).values()];
  if (servos.length === 0) throw badController("This action finds no actuator on a joint to drive.");
  const targets = physics.allocateMemory(servos.length);
  return {
    channels: max_delta === undefined ? servos : servos.map(({ label }) => unitChannel(label)),
    actuators: servos.map(({ actuator }) => actuator),
    start() {
      targets.set(servos.map(({ position }) => position()));
    },
    command(action) {
      for (const [at, { actuator, scale, low, high }] of servos.entries()) {
        targets[at] = max_delta === undefined ? action[at] : clamp(targets[at] + max_delta * action[at], low, high);
        physics.data.ctrl[actuator] = scale * targets[at];
      }
    },
  };
}

function isPositionServo({ servo }: ActuatorEntry): boolean {
  return servo?.kind === "position";
}

export function armTargets(physics: Physics, arm: Arm): Target[] {
  const { actuators } = physics.index;
  return arm.joints.map((joint) => {
    const hasOwn = actuators.some((entry) => isPositionServo(entry) && entry.joint === joint);
    const shared = actuators.findIndex(
      (entry) => isPositionServo(entry) && entry.tendonJoints?.some((term) => term.joint === joint),
    );
    return hasOwn || shared < 0 ? jointTarget(physics, joint) : tendonTarget(physics, shared);
  });
}

/** For what is no arm, such as a quadruped or a hand: every joint and tendon that `actuators` drive. */
export function servoTargets(physics: Physics, actuators: readonly number[]): Target[] {
  const { index, notes, file } = physics;
  return actuators.flatMap((id) => {
    const { name, joint, tendon } = index.actuators[id];
    if (joint !== undefined) return jointTarget(physics, joint);
    const servo = index.actuators.findIndex(
      (entry) => tendon && entry.tendon?.id === tendon.id && isPositionServo(entry),
    );
    if (servo >= 0) {
      notes.isRevised = true;
      return tendonTarget(physics, servo);
    }
    const message = `joint_targets leaves the actuator "${shortName(name) || id}" idle, since it is no position servo on a joint or a tendon. The action type "actuators" drives it.`;
    notes.warnings.push({ code: "no-effect", message, place: { file, line: 1, column: 1 } });
    return [];
  });
}

function jointTarget(physics: Physics, joint: number): Target {
  const { label, low, high, actuator, scale, qposAddress } = servoJoint(physics, joint, "position");
  return { label, low, high, actuator, scale, position: () => physics.data.qpos[qposAddress] };
}

function tendonTarget(physics: Physics, actuator: number): Target {
  const entry = physics.index.actuators[actuator];
  const { tendon, servo } = entry as Required<ActuatorEntry>;
  const [low, high] = targetRange(entry, lengthRange(physics.index, entry));
  const label = shortName(tendon.name);
  return { label, low, high, actuator, scale: servo.scale, position: () => physics.data.ten_length[tendon.id] };
}

/** What the limits of a fixed tendon's joints leave it. A spatial one has no joints. */
function lengthRange({ joints }: SceneIndex, { tendonJoints = [] }: ActuatorEntry): [number, number] {
  if (tendonJoints.length === 0) return [0, Infinity];
  let [low, high] = [0, 0];
  for (const { joint, coefficient } of tendonJoints.filter(({ coefficient }) => coefficient !== 0)) {
    const ends = (joints[joint].range ?? [-Infinity, Infinity]).map((end) => coefficient * end);
    low += Math.min(...ends);
    high += Math.max(...ends);
  }
  return [low, high];
}
