// The trained walkers and LEAP against native MuJoCo's figures in the shared data, on seeds 0 to 49.
// `npm run bench -- playground [go1|g1|h1-unitree|leap]…`. It installs the pack from the shared data if it is missing.
import { installPack } from "../../src/files/packs/install.ts";
import { installedPackNames } from "../../src/files/packs/installed.ts";
import { packNamed } from "../../src/files/packs/packs.ts";
import { createRng } from "../../src/math/rng.ts";
import {
  deviations,
  meanOf,
  playSeeds,
  referenceOf,
  TRAINED,
  type Trained,
} from "../../src/suites/playground/testing/protocol.ts";
import { sharedPlayground } from "../../src/suites/playground/testing/shared-pack.ts";

const SEEDS = 50;
const RESAMPLES = 10_000;
const LEAP_STEPS_A_MINUTE = 1200;

function report(line: string, holds: boolean): void {
  console.log(`${holds ? "ok    " : "MISSED"} ${line}`);
  if (!holds) process.exitCode = 1;
}

async function walk(robot: Trained): Promise<void> {
  const { figures } = referenceOf(robot);
  const outcomes = await playSeeds(robot, SEEDS);
  const falls = outcomes.filter(({ failure }) => failure).length;
  report(`${robot}: ${falls} falls and ${outcomes.filter(({ success }) => success).length} successes`, falls === 0);
  for (const [metric, { mean }] of Object.entries({ linear_error: figures.linearError, yaw_error: figures.yawError })) {
    const ours = meanOf(outcomes, metric);
    report(`${robot}: ${metric} ${ours.toFixed(3)}, native ${mean.toFixed(3)}`, Math.abs(ours / mean - 1) <= 0.2);
  }
  for (const native of figures.survival) {
    const kicked = await playSeeds(robot, SEEDS, { kick: native.kick, steps: 300 });
    const count = Math.round(SEEDS * meanOf(kicked, "survival_rate"));
    const apart = deviations({ count, of: SEEDS }, native);
    report(`${robot}: ${count} survive ${native.kick} m/s, native ${native.count} (${apart.toFixed(1)} σ)`, apart < 3);
  }
}

/** All goals over all time, as the reference counts, where `goals_per_minute` is a mean of episodes' rates. */
function pooledRate(outcomes: { metrics: Record<string, number> }[]): number {
  return (meanOf(outcomes, "goals") / meanOf(outcomes, "episode_length")) * LEAP_STEPS_A_MINUTE;
}

async function reorient(): Promise<void> {
  const { loose, looseZeroAction } = referenceOf("leap").figures;
  const outcomes = await playSeeds("leap", SEEDS);
  const rng = createRng(0, "bootstrap");
  const resample = (): number => pooledRate(outcomes.map(() => outcomes[Math.floor(rng.uniform(0, SEEDS))]));
  const rates = Float64Array.from({ length: RESAMPLES }, resample).sort();
  const [low, high] = [rates[0.025 * RESAMPLES], rates[0.975 * RESAMPLES]];
  const { value, bootstrap95 } = loose.goalsPerMinute;
  report(
    `leap: ${pooledRate(outcomes).toFixed(2)} goals a minute (${low.toFixed(2)} to ${high.toFixed(2)}), native ${value} (${bootstrap95.join(" to ")})`,
    low <= bootstrap95[1] && high >= bootstrap95[0],
  );
  console.log(
    `       leap: success_rate ${meanOf(outcomes, "success_rate")}, drop_rate ${meanOf(outcomes, "drop_rate")}`,
  );
  const idle = await playSeeds("leap", looseZeroAction.episodes, {}, true);
  report(
    `leap: zero actions reach ${meanOf(idle, "goals") * idle.length} goals in ${idle.length} episodes`,
    pooledRate(idle) === 0,
  );
}

if (!(await installedPackNames()).includes("playground"))
  await installPack(packNamed("playground"), sharedPlayground("../shared"));
const given = process.argv.slice(2);
for (const robot of (given.length > 0 ? given : Object.keys(TRAINED)) as Trained[])
  await (robot === "leap" ? reorient() : walk(robot));
