import type { Space } from "../core/space.ts";
import { clamp } from "../math/portable.ts";
import type { LoadedPolicy } from "./loaded-policy.ts";

/** Zeros, or the nearest that the space allows. */
export function zeroAction({ low, high }: Space): number[] {
  return low.map((bound, i) => clamp(0, bound, high[i]));
}

export function zeroPolicy(space: Space): LoadedPolicy {
  const action = zeroAction(space);
  return { act: () => action };
}

/** Uniform over the space. An open side ends one unit from the zero action. */
export function randomPolicy(space: Space): LoadedPolicy {
  const ranges = zeroAction(space).map((zero, i) => [
    Number.isFinite(space.low[i]) ? space.low[i] : zero - 1,
    Number.isFinite(space.high[i]) ? space.high[i] : zero + 1,
  ]);
  return {
    followsSeed: true,
    act: (_, { random }) =>
      ranges.map(
        ([low, high]) => low + (space.discrete ? Math.floor((high - low + 1) * random()) : (high - low) * random()),
      ),
  };
}
