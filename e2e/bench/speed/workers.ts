// Two workers against one, by wall time. Arguments: benchmarks that have a reference policy.
import { deepStrictEqual } from "node:assert";
import type { EpisodePool } from "../../../src/runs/pools/pool.ts";
import { installedAmong } from "./cases.ts";
import { describeRates, type Pair, report, speedUp, wallSeconds } from "./figures.ts";
import { builtPool, playSeeds, setupOf } from "./pools.ts";

const EPISODES = 200;
const SIZES = [2, 1];
const ROUNDS = 7;

async function measure(name: string): Promise<void> {
  const setup = await setupOf(name);
  // Each starts inside its own first round.
  const pools: EpisodePool[] = [];
  const pairs: Pair[] = [];
  for (let round = 0; round <= ROUNDS; round++) {
    const hashes: unknown[] = [];
    const seconds: number[] = [];
    for (const side of [0, 1]) {
      async function play(): Promise<void> {
        pools[side] ??= builtPool(SIZES[side]);
        hashes.push(await playSeeds(pools[side], setup, 0, EPISODES));
      }
      seconds.push(await wallSeconds(play));
    }
    deepStrictEqual(hashes[0], hashes[1], "Two workers played other episodes than one.");
    pairs.push({ count: EPISODES, ours: seconds[0], theirs: seconds[1] });
  }
  await Promise.all(pools.map((pool) => pool.close()));
  const [cold, ...warm] = pairs;
  console.log(`${name}, with the workers' start, ${describeRates([cold])}: ${speedUp([cold]).toFixed(2)}`);
  report(`${name}, ${describeRates(warm)}`, speedUp(warm), { least: 1.7 });
}

const given = process.argv.slice(2);
console.log(`Two workers against one over ${EPISODES} episodes, in episodes a second`);
for (const name of await installedAmong(given.length > 0 ? given : ["pick-and-place"])) await measure(name);
