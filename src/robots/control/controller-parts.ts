import { BenchwrightError } from "../../core/error.ts";
import type { Physics } from "../../physics/physics.ts";
import { type ActuatorEntry, ROBOT_PREFIX, type Servo } from "../../physics/scene-index.ts";
import type { Arm, Robot, Tool } from "../robot.ts";
import type { Channel } from "./controller.ts";

export function unitChannel(label: string): Channel {
  return { label, low: -1, high: 1 };
}

export function badController(message: string): BenchwrightError {
  return new BenchwrightError("bad-controller", message);
}

/** A joint with the servo that drives it. `low` and `high` bound what the servo may be asked for. */
export type ServoJoint<Kind extends Servo["kind"]> = Channel &
  Extract<Servo, { kind: Kind }> & { actuator: number; qposAddress: number; dofAddress: number };

export function servoJoint<Kind extends Servo["kind"]>({ index }: Physics, id: number, kind: Kind): ServoJoint<Kind> {
  const { name, range, qposAddress, dofAddress } = index.joints[id];
  const actuator = index.actuators.findIndex((entry) => entry.joint === id && entry.servo?.kind === kind);
  if (actuator < 0) {
    const found = index.actuators.some((entry) => entry.joint === id) ? "an actuator of another kind" : "no actuator";
    throw badController(
      `This action needs a <${kind}> servo on the joint "${name}", which has ${found}. ` +
        `Give it one, or drive the model's own actuators with the action type "actuators".`,
    );
  }
  const servo = index.actuators[actuator].servo as Extract<Servo, { kind: Kind }>;
  const [low, high] = targetRange(index.actuators[actuator], kind === "position" ? range : undefined);
  // The spread comes last. Where it leads, each joint gets a shape of its own, which slows every step.
  return {
    label: shortName(name),
    low,
    high,
    actuator,
    qposAddress,
    dofAddress,
    ...servo,
  };
}

/** What a servo may be asked for: its control's range, within the range of what it moves. */
export function targetRange({ range, servo }: ActuatorEntry, [low, high] = [-Infinity, Infinity]): [number, number] {
  const ends = (range ?? [-Infinity, Infinity]).map((end) => end / (servo?.scale ?? 1));
  return [Math.max(low, Math.min(...ends)), Math.min(high, Math.max(...ends))];
}

/** `gain` is the torque for a control of 1, and `low` and `high` bound the control. */
export interface Motor {
  actuator: number;
  qposAddress: number;
  dofAddress: number;
  gain: number;
  low: number;
  high: number;
}

/** `type` is the action type that needs the motor, and `forServos` its like for servos. */
export function motorOn({ index }: Physics, joint: number, type: string, forServos: string): Motor {
  const { name, qposAddress, dofAddress } = index.joints[joint];
  const actuator = index.actuators.findIndex((entry) => entry.joint === joint && entry.motorGain !== undefined);
  const { motorGain: gain, range: [low, high] = [-Infinity, Infinity] } = index.actuators[actuator] ?? {};
  if (gain === undefined)
    throw badController(
      `The action type "${type}" needs a <motor> on the joint "${name}". For a robot with servos, use "${forServos}".`,
    );
  return { actuator, qposAddress, dofAddress, gain, low, high };
}

/** An arm that can move its tool. `type` is the action type that needs one. */
export function requireArm(robot: Robot, arm: Arm | undefined, type: string): Arm & { tool: Tool } {
  if (arm?.tool && arm.joints.length > 0) return { ...arm, tool: arm.tool };
  throw badController(
    `The action type "${type}" needs a robot file with arm_joints and tool, which "${robot.name}" lacks.`,
  );
}

export function shortName(name: string): string {
  return name.startsWith(ROBOT_PREFIX) ? name.slice(ROBOT_PREFIX.length) : name;
}
