// How many of ten seeds the planner solves on each bundled benchmark, and what that costs.
// Arguments: benchmarks with commas between them (default: all), the number of seeds, the first seed.
import { BUNDLED_SPECS } from "../../src/catalog/built-in.ts";
import { resolveConfig } from "../../src/catalog/env-config.ts";
import { openBenchmark } from "../../src/catalog/open.ts";
import { memorySource } from "../../src/files/file-source.ts";
import { EpisodeRunner } from "../../src/runs/episode-runner.ts";

const LEAST_SHARE = 0.8;
const LEAST_BENCHMARKS = 4;

const [chosen, count = "10", first = "0"] = process.argv.slice(2);
const names = chosen?.split(",") ?? [...BUNDLED_SPECS.keys()];
const seeds = Array.from({ length: Number(count) }, (_, episode) => Number(first) + episode);
let passed = 0;

for (const name of names) {
  const benchmark = await openBenchmark(name, memorySource(new Map()));
  const runner = new EpisodeRunner(benchmark, resolveConfig(benchmark), { kind: "planner" });
  const start = process.cpuUsage();
  const steps: (number | undefined)[] = [];
  for (const [episode, seed] of seeds.entries()) {
    const { outcome } = await runner.run({ scenario: 0, episode, seed, hidden: false });
    steps.push(outcome.success ? outcome.steps : undefined);
  }
  await runner.close();
  const { user, system } = process.cpuUsage(start);
  const solved = steps.filter((taken) => taken !== undefined).length;
  if (solved >= LEAST_SHARE * seeds.length) passed++;
  const cost = `${((user + system) / 1e6 / seeds.length).toFixed(1)} CPU s an episode`;
  console.log(`${name}: ${solved} of ${seeds.length}; ${cost}; steps ${steps.map((taken) => taken ?? "–").join(" ")}`);
}

if (chosen === undefined) {
  console.log(
    `${passed} of ${names.length} benchmarks are solved on 8 of 10 seeds; the target is ${LEAST_BENCHMARKS}.`,
  );
  if (passed < LEAST_BENCHMARKS) process.exitCode = 1;
}
