import { clamp } from "../../math/portable.ts";
import type { Channel, OneOrEach, TargetRule } from "./controller.ts";
import { badController, unitChannel } from "./controller-parts.ts";

/** The setting `key`, with a number for each of `targets`. */
export function forEach(key: string, setting: OneOrEach, targets: readonly Channel[]): Float64Array {
  if (typeof setting === "number") return new Float64Array(targets.length).fill(setting);
  if (setting.length === targets.length) return Float64Array.from(setting);
  const labels = targets.map(({ label }) => label).join(", ");
  throw badController(`${key} has ${setting.length} numbers, but needs ${targets.length}, for: ${labels}.`);
}

interface Aiming {
  channels: Channel[];
  /** The target that the number at place `at` of an action asks for, after the target `last`. */
  next(at: number, action: number, last: number): number;
}

/** How actions move `targets`, each within its bounds. `inKeyframe` gives their values in a keyframe. */
export function aiming(
  { scale, offset, max_delta }: TargetRule,
  targets: readonly Channel[],
  inKeyframe: (keyframe: number) => number[],
): Aiming {
  if (max_delta !== undefined) {
    if (scale !== 1 || offset !== undefined)
      throw badController("With max_delta an action is a change, so it takes no scale and no offset.");
    const deltas = forEach("max_delta", max_delta, targets);
    return {
      channels: targets.map(({ label }) => unitChannel(label)),
      next: (at, action, last) => clamp(last + deltas[at] * action, targets[at].low, targets[at].high),
    };
  }
  const scales = forEach("scale", scale, targets);
  const offsets = forEach("offset", typeof offset === "number" ? inKeyframe(offset) : (offset ?? 0), targets);
  return {
    channels: targets.map(({ label, low, high }, at) => ({
      label,
      low: (low - offsets[at]) / scales[at],
      high: (high - offsets[at]) / scales[at],
    })),
    next: (at, action) => offsets[at] + scales[at] * action,
  };
}
