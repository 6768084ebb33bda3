import { createHash } from "node:crypto";
import { type Choices, resolveConfig } from "../../catalog/env-config.ts";
import { openBenchmark } from "../../catalog/open.ts";
import { memorySource, textFiles } from "../../files/file-source.ts";
import { createRng } from "../../math/rng.ts";

/** Each drawn action is held for so many steps, so that the robot travels and meets things. */
const HELD_STEPS = 8;

interface PinOptions extends Choices {
  texts?: Record<string, string>;
  seed?: number | bigint;
  steps?: number;
}

/** Plays seeded actions, and gives all that a release promises of that episode. */
export async function pinOf(name: string, { texts = {}, seed = 7, steps = 120, ...choices }: PinOptions = {}) {
  const benchmark = await openBenchmark(name, memorySource(textFiles(texts)));
  const env = await benchmark.select(resolveConfig(benchmark, choices)).scenarios[0].createEnv();
  try {
    const { low, high } = env.actionSpace;
    const rng = createRng(1n);
    const seen = createHash("sha256");
    const see = (observation: object) => {
      for (const [term, values] of Object.entries(observation)) seen.update(term).update(values);
    };
    see(env.reset({ seed }).observation);
    let action: number[] = [];
    for (let step = 0; step < steps; step++) {
      if (step % HELD_STEPS === 0)
        action = low.map((least, at) => rng.uniform(Math.max(least, -1), Math.min(high[at], 1)));
      const { observation, terminated, truncated } = env.step(action);
      see(observation);
      if (terminated || truncated) break;
    }
    const { state_hash, metrics } = env.summary();
    return { digest: benchmark.digest, state_hash, observations: seen.digest("hex"), metrics };
  } finally {
    env.close();
  }
}
