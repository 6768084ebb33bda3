import { BenchwrightError } from "../document/error.ts";
import type { Physics } from "../physics/physics.ts";
import { ROBOT_PREFIX, type Servo } from "../physics/scene-index.ts";
import type { Space } from "./controller.ts";
import type { Robot } from "./robot.ts";

export interface Channel {
  label: string;
  low: number;
  high: number;
}

export function actionSpace(channels: readonly Channel[]): Space {
  return {
    name: "action",
    dtype: "float64",
    shape: [channels.length],
    low: channels.map((channel) => channel.low),
    high: channels.map((channel) => channel.high),
    labels: channels.map((channel) => channel.label),
  };
}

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
  const [first, second] = (index.actuators[actuator].range ?? [-Infinity, Infinity]).map((end) => end / servo.scale);
  const [low, high] = (kind === "position" && range) || [-Infinity, Infinity];
  // The spread comes last. Where it leads, each joint gets a shape of its own, which slows every step.
  return {
    label: shortName(name),
    low: Math.max(low, Math.min(first, second)),
    high: Math.min(high, Math.max(first, second)),
    actuator,
    qposAddress,
    dofAddress,
    ...servo,
  };
}

export function gripperChannels(robot: Robot): Channel[] {
  return robot.gripper?.drives ? [unitChannel("gripper")] : [];
}

/** Reads the action's last number, where the robot has a gripper: +1 closes and −1 opens. */
export function driveGripper(physics: Physics, robot: Robot, action: Float64Array): void {
  const closing = (action[action.length - 1] + 1) / 2;
  for (const { actuator, open, closed } of robot.gripper?.drives ?? [])
    physics.data.ctrl[actuator] = open + closing * (closed - open);
}

export function shortName(name: string): string {
  return name.startsWith(ROBOT_PREFIX) ? name.slice(ROBOT_PREFIX.length) : name;
}
