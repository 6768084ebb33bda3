// What `benchwright study` takes beyond its episodes: 3 policies on 4 benchmarks, one of them swept over 5 points.
// `npm run bench -- study [EPISODES]`, after `npm run build:node`.
import { execFileSync } from "node:child_process";
import { rmSync } from "node:fs";
import { join } from "node:path";
import { CLI, PROJECT, scratchFolder } from "../support/cli.ts";

const EPISODES = Number(process.argv[2] ?? 50);
const MOST_OVERHEAD = 0.1;
const POLICIES = ["zero", "random", "reference"];
const TOLERANCES = [0.01, 0.02, 0.03, 0.04, 0.05];
const FIXED = ["lift", "drawer-open", "door-open"];

const cwd = scratchFolder({
  "study.json": JSON.stringify({
    benchmarks: [...FIXED, { benchmark: "reach", sweep: { tolerance: TOLERANCES } }],
    policies: Object.fromEntries(POLICIES.map((name) => [name, name])),
    n_episodes: EPISODES,
  }),
  // The same episodes in one loop with no thread, store or report. Its start and the checking of the benchmarks are not counted.
  "loop.mjs": `import { evaluateBenchmark, registerBenchmarkFromFile } from ${JSON.stringify(join(PROJECT, "dist/node/index.js"))};
const rows = ${JSON.stringify([...FIXED.map((name) => [name, {}]), ...TOLERANCES.map((tolerance) => ["reach", { tolerance }])])};
for (const name of new Set(rows.map(([name]) => name)))
  await registerBenchmarkFromFile(name, ["@benchwright/benchmarks", name, name + ".yaml"].join("/"));
const [started, used] = [performance.now(), process.cpuUsage()];
for (const [name, envConfig] of rows)
  for (const policy of ${JSON.stringify(POLICIES)}) {
    const result = await evaluateBenchmark(name, { policy, envConfig, nEpisodes: ${EPISODES} });
    if (result.status === "error") throw new Error(result.message);
  }
const { user, system } = process.cpuUsage(used);
console.log(JSON.stringify({ wall: (performance.now() - started) / 1000, cpu: (user + system) / 1e6 }));`,
  "timed.mjs": `import { isMainThread } from "node:worker_threads";
if (isMainThread) process.on("exit", () => {
  const { user, system } = process.cpuUsage();
  console.log(JSON.stringify({ wall: performance.now() / 1000, cpu: (user + system) / 1e6 }));
});`,
});

function timesOf(...args: string[]): Record<"wall" | "cpu", number> {
  const output = execFileSync(process.execPath, args, { cwd, encoding: "utf8", stdio: ["ignore", "pipe", "ignore"] });
  return JSON.parse(output.trim().split("\n").at(-1) as string);
}

const study = (): ReturnType<typeof timesOf> =>
  timesOf("--import", "./timed.mjs", CLI, "study", "study.json", "--out", "out", "--workers", "1");
const [alone, whole, again] = [timesOf("loop.mjs"), study(), study()];
for (const clock of ["wall", "cpu"] as const) {
  const overhead = whole[clock] / alone[clock] - 1;
  const seconds = [alone, whole, again].map((times) => times[clock].toFixed(1));
  console.log(
    `${clock}: episodes alone ${seconds[0]} s, the study ${seconds[1]} s (${(100 * overhead).toFixed(1)}% more), and ${seconds[2]} s with every episode stored.`,
  );
  if (clock === "wall" && overhead >= MOST_OVERHEAD) process.exitCode = 1;
}
rmSync(cwd, { recursive: true });
