// `ale_gym.make_vec` against the originals in a `SyncVectorEnv`, by wall time. Arguments: Meta-World tasks.
import * as cases from "./cases.ts";
import { describeRates, geometricMean, type Pair, report, speedUp } from "./figures.ts";
import { withPythonSide } from "./python-side.ts";

const ENVS = 16;
const STEPS = 100;
/** Rounds. Those that are measured span a whole episode. */
const [WARM_UP, MEASURED] = [3, 5];

const given = process.argv.slice(2);
const ratios: number[] = [];
console.log(`make_vec with ${ENVS} envs against the originals in one process, in steps a second`);
await withPythonSide(async (ask) => {
  for (const name of await cases.installedAmong(given.length > 0 ? given : cases.META_WORLD)) {
    await ask("open_vectors", name, ENVS);
    const pairs: Pair[] = [];
    for (let round = 0; round < WARM_UP + MEASURED; round++) {
      const seconds = await ask<Omit<Pair, "count">>("time_vectors", STEPS, round);
      if (round >= WARM_UP) pairs.push({ count: ENVS * STEPS, ...seconds });
    }
    await ask("close_vectors");
    ratios.push(speedUp(pairs));
    console.log(`${name}, ${describeRates(pairs)}: ${speedUp(pairs).toFixed(2)}`);
  }
});
if (ratios.length > 0) report("Geometric mean", geometricMean(ratios), { least: 2 });
