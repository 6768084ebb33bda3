// What the part `browser` runs on both sides: in Node, and in a page's worker.
import type { BenchmarkBundle } from "../../../src/env/benchmark.ts";
import type { SimulatedEnv } from "../../../src/env/env.ts";
import { drawEpisode, type Episode, openEnv, stepThrough } from "./episodes.ts";

const SEEDS = [0, 1, 2];

export interface Timing {
  steps: number;
  /** Of wall time, since a page cannot read CPU time. */
  seconds: number;
  hashes: string[];
}

export class TimedEnv {
  #open: { env: SimulatedEnv; episodes: Episode[] } | undefined;

  async open(bundle: BenchmarkBundle): Promise<void> {
    this.#open?.env.close();
    const env = await openEnv(bundle);
    this.#open = { env, episodes: SEEDS.map((seed) => drawEpisode(env, seed)) };
  }

  play(): Timing {
    if (!this.#open) throw new Error("Call open first.");
    const { env, episodes } = this.#open;
    const timing: Timing = { steps: 0, seconds: 0, hashes: [] };
    for (const episode of episodes) {
      env.reset({ seed: episode.seed });
      const start = performance.now();
      stepThrough(env, episode);
      timing.seconds += (performance.now() - start) / 1000;
      timing.steps += episode.actions.length;
      timing.hashes.push(env.summary().state_hash);
    }
    return timing;
  }
}
