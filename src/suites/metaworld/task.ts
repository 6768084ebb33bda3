import type { Quat } from "../../math/quaternion.ts";
import type { Vec3 } from "../../math/vector.ts";
import type { Layout, LayoutRule } from "./layout.ts";
import type { Scene } from "./scene.ts";
import type { Check } from "./success.ts";

/** An object as the observation gives it. The order of `turn` is the task's own: wxyz, xyzw, or a constant. */
export interface Observed {
  position(scene: Scene): Vec3;
  turn(scene: Scene): Quat;
}

/** What a task remembers of its reset. */
export interface Start {
  goal: Vec3;
  /** Where the reward takes the object to have begun. In some tasks it is the base of a fixture. */
  origin: Vec3;
  /** A second such point, where the reward needs one. */
  landmark?: Vec3;
}

/** All that a reward reads. */
export interface RewardInputs extends Required<Start> {
  scene: Scene;
  /** The wrist, as observed. */
  hand: Vec3;
  /** Midway between the fingertips. */
  tips: Vec3;
  startTips: Vec3;
  /** From 0, shut, to 1. */
  opening: number;
  /** The action's last number. */
  grip: number;
  object: Vec3;
  /** Where the object was after the episode's first step. */
  firstObject: Vec3;
  turn: Quat;
  succeeded: boolean;
}

export interface MetaworldTask {
  /** The middle of its file's name. */
  scene: string;
  /** Where the hand settles; by default (0, 0.6, 0.2). */
  handStart?: Vec3;
  /** The lowest corner of the box that the hand may be sent to, where it is not the usual one. */
  handLow?: Vec3;
  layout: LayoutRule;
  objects: readonly [Observed] | readonly [Observed, Observed];
  /** Bodies that are moved before the hand settles. */
  fixtures?(layout: Layout): Record<string, Vec3>;
  /** Runs once the hand has settled. Poses are a physics step old until it refreshes them, which not every task does. */
  arrange(layout: Layout, scene: Scene): Start;
  /** Sites that only show where the goal is. */
  markers?(start: Start): Record<string, Vec3>;
  /** All must hold. */
  success: readonly Check[];
  reward(inputs: RewardInputs): number;
}

export function scenePath({ scene }: MetaworldTask): string {
  return `@metaworld/sawyer_xyz/sawyer_${scene}.xml`;
}
