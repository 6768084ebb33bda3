// Steps and resets against the Python originals, by CPU time. Arguments: benchmarks (default: those of cases.ts).
import * as cases from "./cases.ts";
import { drawEpisode, openEnv, stepThrough } from "./episodes.ts";
import { cpuSeconds, describeRates, geometricMean, type Pair, report, speedUp } from "./figures.ts";
import { type AskPython, withPythonSide } from "./python-side.ts";

const SEEDS = [0, 1, 2, 3, 4];
const RESETS = 10;
const WARM_UP_SECONDS = 1;

const ratios = { metaWorld: [] as number[], robosuite: [] as number[], resets: [] as number[] };

function note(what: string, pairs: Pair[], kept: number[]): void {
  kept.push(speedUp(pairs));
  console.log(`${what}, ${describeRates(pairs)}: ${speedUp(pairs).toFixed(2)}`);
}

async function measure(name: string, ask: AskPython): Promise<void> {
  const env = await openEnv(await cases.bundleOf(name));
  const episodes = SEEDS.map((seed) => drawEpisode(env, seed, cases.mostSteps(name)));
  function timeOurs(episode: (typeof episodes)[number]): number {
    env.reset({ seed: episode.seed });
    return cpuSeconds(() => stepThrough(env, episode));
  }

  await ask("open", name);
  // Both sides compile as they run.
  await ask("time_steps", episodes[0].actions);
  for (let spent = 0; spent < WARM_UP_SECONDS; ) spent += timeOurs(episodes[0]);

  const steps: Pair[] = [];
  for (const episode of episodes) {
    const ours = timeOurs(episode);
    steps.push({ count: episode.actions.length, ours, theirs: await ask("time_steps", episode.actions) });
  }
  note(`${cases.shortName(name)} steps`, steps, cases.usesRobosuite(name) ? ratios.robosuite : ratios.metaWorld);

  if (!cases.usesRobosuite(name)) {
    const resets: Pair[] = [];
    for (const round of SEEDS) {
      // No seed comes twice, since a repeated layout would be served from memory.
      const ours = cpuSeconds(() => {
        for (let count = 0; count < RESETS; count++) env.reset({ seed: SEEDS.length + round * RESETS + count });
      });
      resets.push({ count: RESETS, ours, theirs: await ask("time_resets", RESETS) });
    }
    note(`${name} resets`, resets, ratios.resets);
  }
  env.close();
}

const given = process.argv.slice(2);
console.log("Against the Python originals, in steps or resets a CPU second");
await withPythonSide(async (ask) => {
  const names = given.length > 0 ? given : [...cases.META_WORLD, ...cases.ROBOSUITE_AND_LIBERO];
  for (const name of await cases.installedAmong(names)) await measure(name, ask);
});
for (const [what, values, least] of [
  ["Meta-World steps", ratios.metaWorld, 2.5],
  ["Meta-World resets", ratios.resets, 2],
  ["robosuite and LIBERO steps", ratios.robosuite, 3.5],
] as const) {
  if (values.length > 0) report(`${what}, geometric mean`, geometricMean(values), { least });
}
