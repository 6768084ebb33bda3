import type { Space } from "../../core/space.ts";
import type { Physics } from "../../physics/physics.ts";

/** The spec's `action`, with its defaults filled in. */
export type ControllerConfig =
  /** ctrl = offset + scale × action, for each actuator of the scene. The offset is a keyframe's pose, or 0. */
  | { type: "actuators"; scale: number; offset?: number }
  /** A target for each arm joint, then the gripper. With `max_delta` (rad or m a step), a change in [−1, 1] instead. */
  | { type: "joint_targets"; max_delta?: number }
  /** Motion of the tool in the world's axes, in [−1, 1]: x, y, z, then 0, 1 or 3 turns, then the gripper. */
  | { type: "end_effector"; max_move: number; max_turn: number; rotation: "fixed" | "yaw" | "full" }
  /** The same motion with three turns, made with joint torques. `stiffness` is in 1/s². */
  | { type: "osc_pose"; max_move: number; max_turn: number; stiffness: number }
  /** Forward speed and rate of turn of a wheeled base, in [−1, 1]. */
  | { type: "base_velocity"; max_speed: number; max_turn_rate: number };

/** One number of an action. */
export interface Channel {
  label: string;
  low: number;
  high: number;
}

/** Turns actions into controls. It never steps the physics, so several can drive one scene. */
export interface Controller {
  readonly channels: readonly Channel[];
  /** Called once the episode's start is set and poses are current. */
  start?(): void;
  /** Called before the physics steps of a control period. `action` is finite and inside the channels' bounds. */
  command(action: Float64Array): void;
  /** Called within each physics step, once poses, `M` and `qfrc_bias` are current. */
  control?(this: void): void;
}

/** One controller whose action is those of `members`, in order. */
export function sideBySide(members: readonly Controller[]): Controller {
  if (members.length === 1) return members[0];
  const parts = members.map(({ channels }) => new Float64Array(channels.length));
  const controlling = members.filter((member) => member.control);
  function control(): void {
    for (let at = 0; at < controlling.length; at++) controlling[at].control?.();
  }
  return {
    channels: members.flatMap(({ channels }) => channels),
    start() {
      for (const member of members) member.start?.();
    },
    command(action) {
      for (let at = 0, next = 0; at < parts.length; at++) {
        const part = parts[at];
        for (let place = 0; place < part.length; place++) part[place] = action[next++];
        members[at].command(part);
      }
    },
    control: controlling.length > 0 ? control : undefined,
  };
}

/** One control period. `afterEach` is told how many physics steps were taken, and sees the contacts of the last. */
export function drive(
  physics: Physics,
  controller: Controller,
  action: Float64Array,
  substeps: number,
  afterEach?: (taken: number) => void,
): void {
  controller.command(action);
  if (controller.control) physics.stepWithControl(substeps, controller.control, afterEach);
  else physics.step(substeps, afterEach);
}

export function actionSpace({ channels }: Controller): Space {
  return {
    name: "action",
    dtype: "float64",
    shape: [channels.length],
    low: channels.map((channel) => channel.low),
    high: channels.map((channel) => channel.high),
    labels: channels.map((channel) => channel.label),
  };
}
