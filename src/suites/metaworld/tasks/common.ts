// Parts that several tasks' declarations share.
import type { Vec3 } from "../../../math/vector.ts";
import type { Layout, LayoutRule } from "../layout.ts";
import type { Scene } from "../scene.ts";
import type { MetaworldTask, Start } from "../task.ts";

type Range = number | readonly [low: number, high: number];

/** From each axis's range, or its one value. */
export function box(...ranges: [x: Range, y: Range, z: Range]): LayoutRule["object"] {
  const corner = (side: 0 | 1): Vec3 =>
    ranges.map((range) => (typeof range === "number" ? range : range[side])) as Vec3;
  return [corner(0), corner(1)];
}

/** A hand that starts nearer the robot, clear of the fixture. */
export const HAND_BACK: Vec3 = [0, 0.4, 0.2];
/** A hand that may be sent below the table's top. */
export const HAND_DEEP: Vec3 = [-0.5, 0.4, -0.15];
/** From the wrist to the corner of the gripper that pushes a lock or a lever. */
export const SHOULDER: Vec3 = [0, 0.055, 0.07];
/** Metres. The radius at which most rewards count the object as placed. */
export const PLACED = 0.05;

export const OPEN_TABLE: LayoutRule = {
  object: box([-0.1, 0.1], [0.6, 0.7], 0.02),
  goal: box([-0.1, 0.1], [0.8, 0.9], [0.05, 0.3]),
  apart: 0.15,
};

export const WALLED_TABLE: LayoutRule = {
  object: box([-0.05, 0.05], [0.6, 0.65], 0.015),
  goal: box([-0.05, 0.05], [0.85, 0.9], [0.05, 0.3]),
  apart: 0.15,
};

export function markGoal({ goal }: Start): Record<string, Vec3> {
  return { goal };
}

/** The body stands at the layout's first point. */
export function fixture(body: string): MetaworldTask["fixtures"] {
  return ({ object }) => ({ [body]: object });
}

export function asDrawn({ object, goal }: Layout, scene: Scene): Start {
  return { goal, origin: scene.putObject(object) };
}
