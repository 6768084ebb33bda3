// `env.step` against a bare `mj_step` loop, by CPU time. Arguments: benchmarks (default: those of cases.ts).
import { playTape, recordTape } from "./bare-loop.ts";
import * as cases from "./cases.ts";
import { drawEpisode, openEnv, stepThrough } from "./episodes.ts";
import { cpuSeconds, describeRates, type Pair, report, speedUp } from "./figures.ts";

const SEEDS = [0, 1, 2];
/** CPU seconds of the bare loop, for each benchmark. */
const [WARM_UP, MEASURED] = [1, 1.5];

async function measure(name: string): Promise<void> {
  const env = await openEnv(await cases.bundleOf(name));
  const episodes = SEEDS.map((seed) => drawEpisode(env, seed, cases.mostSteps(name)));
  const tapes = episodes.map((episode) => recordTape(env, episode));

  function alternate(seconds: number): Pair[] {
    const pairs: Pair[] = [];
    for (let spent = 0; spent < seconds; ) {
      for (const [at, episode] of episodes.entries()) {
        env.reset({ seed: episode.seed });
        const ours = cpuSeconds(() => stepThrough(env, episode));
        env.reset({ seed: episode.seed });
        const theirs = cpuSeconds(() => playTape(env, tapes[at]));
        pairs.push({ count: episode.actions.length, ours, theirs });
        spent += theirs;
      }
    }
    return pairs;
  }

  alternate(WARM_UP);
  const pairs = alternate(MEASURED);
  env.close();
  const least = cases.usesRobosuite(name) ? 0.65 : cases.WALKERS.includes(name) ? 0.8 : 0.85;
  report(`${cases.shortName(name)}, ${describeRates(pairs)}`, speedUp(pairs), { least });
}

const given = process.argv.slice(2);
const names =
  given.length > 0 ? given : [...cases.SPECS, ...cases.META_WORLD, ...cases.ROBOSUITE_AND_LIBERO, ...cases.WALKERS];
console.log("env.step against the bare loop, in control steps a CPU second");
for (const name of await cases.installedAmong(names)) await measure(name);
