// `env.step` against a bare `mj_step` loop, by CPU time. Arguments: benchmarks (default: those of cases.ts).
import { playTape, recordTape } from "./bare-loop.ts";
import * as cases from "./cases.ts";
import { drawEpisode, openEnv, stepThrough } from "./episodes.ts";
import { cpuSeconds, perSecond, report } from "./figures.ts";

const SEEDS = [0, 1, 2];
/** CPU seconds of the bare loop, for each benchmark. */
const [WARM_UP, MEASURED] = [0.75, 2];

async function measure(name: string): Promise<void> {
  const env = await openEnv(await cases.bundleOf(name));
  const episodes = SEEDS.map((seed) => drawEpisode(env, seed, cases.mostSteps(name)));
  const tapes = episodes.map((episode) => recordTape(env, episode));

  function alternate(seconds: number): { steps: number; full: number; bare: number } {
    const total = { steps: 0, full: 0, bare: 0 };
    while (total.bare < seconds) {
      for (const [at, episode] of episodes.entries()) {
        env.reset({ seed: episode.seed });
        total.full += cpuSeconds(() => stepThrough(env, episode));
        env.reset({ seed: episode.seed });
        total.bare += cpuSeconds(() => playTape(env, tapes[at]));
        total.steps += episode.actions.length;
      }
    }
    return total;
  }

  alternate(WARM_UP);
  const { steps, full, bare } = alternate(MEASURED);
  env.close();
  const rates = `${perSecond(steps, full)} against ${perSecond(steps, bare)}`;
  report(`${cases.shortName(name)}, ${rates}`, bare / full, { least: cases.usesRobosuite(name) ? 0.65 : 0.85 });
}

const given = process.argv.slice(2);
const names = given.length > 0 ? given : [...cases.SPECS, ...cases.META_WORLD, ...cases.ROBOSUITE_AND_LIBERO];
console.log("env.step against the bare loop, in control steps a CPU second");
for (const name of await cases.installedAmong(names)) await measure(name);
