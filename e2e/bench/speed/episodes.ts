// What the parts play: the same seeds and the same uniformly random actions on each side of a ratio.

import { resolveConfig } from "../../../src/catalog/env-config.ts";
import { openBundle } from "../../../src/catalog/open.ts";
import type { BenchmarkBundle } from "../../../src/env/benchmark.ts";
import type { Env, SimulatedEnv } from "../../../src/env/env.ts";
import { createRng } from "../../../src/math/rng.ts";

export interface Episode {
  seed: number;
  actions: number[][];
}

export async function openEnv(bundle: BenchmarkBundle): Promise<SimulatedEnv> {
  const benchmark = await openBundle(bundle);
  return benchmark.select(resolveConfig(benchmark)).scenarios[0].createEnv();
}

/** Plays an episode to its end or for `mostSteps`, which also warms the code up. */
export function drawEpisode(env: Env, seed: number, mostSteps = Infinity): Episode {
  const { low, high } = env.actionSpace;
  const rng = createRng(seed, "bench");
  const actions: number[][] = [];
  env.reset({ seed });
  for (let isOver = false; !isOver && actions.length < mostSteps; ) {
    actions.push(low.map((least, place) => rng.uniform(Math.max(least, -1), Math.min(high[place], 1))));
    const { terminated, truncated } = env.step(actions[actions.length - 1]);
    isOver = terminated || truncated;
  }
  return { seed, actions };
}

export function stepThrough(env: Env, { actions }: Episode): void {
  for (const action of actions) env.step(action);
}
