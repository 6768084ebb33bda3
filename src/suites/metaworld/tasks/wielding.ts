// What the tasks with a ring, a hammer or a lid share.
import type { Quat } from "../../../math/quaternion.ts";
import type { Vec3 } from "../../../math/vector.ts";
import type { Cage } from "../caging.ts";
import { gap, tolerance } from "../shaping.ts";
import type { RewardInputs } from "../task.ts";

// biome-ignore lint/suspicious/noApproximativeNumericConstant: rewards depend on the original's rounding
const ROOT_HALF = 0.707;
/** A quarter turn about z. */
export const LYING_ACROSS: Quat = [ROOT_HALF, 0, 0, ROOT_HALF];
export const HANDLE_CAGE: Cage = { radius: 0.015, pad: 0.02, slack: 0.01 };

/** A handle that lies along x may be taken anywhere on its `length`. */
export function alongHandle(inputs: RewardInputs, length: number): RewardInputs {
  const { hand, object } = inputs;
  return Math.abs(object[0] - hand[0]) < length / 2 ? { ...inputs, object: [hand[0], object[1], object[2]] } : inputs;
}

/** A tenth for leaving the table, and the rest for nearing `target`. */
export function lifting(point: Vec3, target: Vec3): number {
  return 0.1 * Number(point[2] > 0.02) + 0.9 * tolerance(gap(point, target), 0.02, 0.2);
}
