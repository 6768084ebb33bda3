import type { Space } from "../../core/space.ts";
import type { Physics } from "../../physics/physics.ts";

/** One number for all of a controller's joints or actuators, or one for each. */
export type OneOrEach = number | readonly number[];

/** A target is offset + scale × action or, with `max_delta`, the last target + max_delta × action. */
export interface TargetRule {
  scale: OneOrEach;
  /** A keyframe's id, or a number for each. */
  offset?: number | readonly number[];
  max_delta?: OneOrEach;
}

/** The spec's `action`, with its defaults filled in. */
export type ControllerConfig =
  /** The targets are the actuators' controls, which `limits` keep to less than their ranges. */
  | ({ type: "actuators"; limits?: readonly { actuator: number; low?: number; high?: number }[] } & TargetRule)
  /** The targets are joint positions, which motors follow with the torque kp × (target − q) − kd × q̇. */
  | ({ type: "pd"; kp: OneOrEach; kd: OneOrEach; joints?: readonly number[] } & TargetRule)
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
  /** Those whose controls it sets. */
  readonly actuators?: readonly number[];
  /** Called once the episode's start is set and poses are current. */
  start?(): void;
  /** Called before the physics steps of a control period. `action` is finite and inside the channels' bounds. */
  command(action: Float64Array): void;
  /** Called before each physics step, when only `qpos` and `qvel` are current. Unlike `control`, it suits any integrator. */
  beforeSubstep?(this: void): void;
  /** Called within each physics step, once poses, `M` and `qfrc_bias` are current. */
  control?(this: void): void;
}

/** One controller whose action is those of `members`, in order. */
export function sideBySide(members: readonly Controller[]): Controller {
  if (members.length === 1) return members[0];
  const parts = members.map(({ channels }) => new Float64Array(channels.length));
  function inTurn(hook: "beforeSubstep" | "control"): (() => void) | undefined {
    const calls = members.flatMap((member) => member[hook] ?? []);
    if (calls.length === 0) return undefined;
    return () => {
      for (let at = 0; at < calls.length; at++) calls[at]();
    };
  }
  return {
    channels: members.flatMap(({ channels }) => channels),
    actuators: members.flatMap(({ actuators = [] }) => actuators),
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
    beforeSubstep: inTurn("beforeSubstep"),
    control: inTurn("control"),
  };
}

/** Hands each action on `steps` control steps late. Until the first arrives, the controller keeps to its start. */
export function delayed(controller: Controller, physics: Physics, steps: number): Controller {
  if (steps === 0) return controller;
  const { length } = controller.channels;
  const queue = physics.allocateMemory(steps * length);
  const taken = physics.allocateMemory(1);
  const due = new Float64Array(length);
  return {
    ...controller,
    command(action) {
      const slot = (taken[0] % steps) * length;
      for (let at = 0; at < length; at++) {
        due[at] = queue[slot + at];
        queue[slot + at] = action[at];
      }
      if (taken[0]++ >= steps) controller.command(due);
    },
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
  const { beforeSubstep, control } = controller;
  beforeSubstep?.();
  const between = beforeSubstep
    ? (taken: number): void => {
        afterEach?.(taken);
        if (taken < substeps) beforeSubstep();
      }
    : afterEach;
  if (control) physics.stepWithControl(substeps, control, between);
  else physics.step(substeps, between);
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
