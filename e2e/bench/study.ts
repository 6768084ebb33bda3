// What `benchwright study` takes beyond its episodes: 3 policies on 4 benchmarks, one of them swept over 5 points.
// The episodes' own time is that for which the one worker is busy, so it includes building each cell's scene.
// `npm run bench -- study [EPISODES]`, after `npm run build:node`.
import { execFileSync } from "node:child_process";
import { rmSync } from "node:fs";
import { CLI, scratchFolder } from "../support/cli.ts";

const EPISODES = Number(process.argv[2] ?? 100);
const MOST_OVERHEAD = 0.1;

const cwd = scratchFolder({
  "study.yaml": `benchmarks: [lift, drawer-open, door-open, { benchmark: reach, sweep: { tolerance: [0.01, 0.02, 0.03, 0.04, 0.05] } }]
policies: { idle: zero, noise: random, scripted: reference }
n_episodes: ${EPISODES}`,
  "timed.mjs": `let busy = 0;
process.on("worker", (worker) =>
  setInterval(() => (busy = Math.max(busy, worker.performance.eventLoopUtilization().active)), 50).unref());
process.on("exit", () => console.log(JSON.stringify({ whole: performance.now() / 1000, busy: busy / 1000 })));`,
});

function study(): Record<"whole" | "busy", number> {
  const args = ["--import", "./timed.mjs", CLI, "study", "study.yaml", "--out", "out", "--workers", "1"];
  const output = execFileSync(process.execPath, args, { cwd, encoding: "utf8", stdio: ["ignore", "pipe", "ignore"] });
  return JSON.parse(output.trim().split("\n").at(-1) as string);
}

const [first, again] = [study(), study()];
// With every episode stored, the worker only starts.
const own = first.busy - again.busy;
const overhead = first.whole / own - 1;
console.log(
  `The episodes took ${own.toFixed(1)} s, and the study ${first.whole.toFixed(1)} s: ${(100 * overhead).toFixed(1)}% more.`,
);
console.log(
  `With every episode stored it takes ${again.whole.toFixed(1)} s, to start, check the benchmarks and draw the report.`,
);
if (overhead >= MOST_OVERHEAD) process.exitCode = 1;
rmSync(cwd, { recursive: true });
