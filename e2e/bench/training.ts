// Runs examples/training/train_reach.py as it is, and submits its export to an evaluator.
// `npm run bench -- training [SEED]`, after `npm run build:node`. It needs Linux, for the CPU time of its children.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { scoreOfficially, TRAINING, trainReach } from "../support/training.ts";

const LEAST_RATE = 0.8;
const MOST_SECONDS = 600;
/** Two samples of one rate lie further apart than this many standard errors once in a hundred times. */
const MOST_ERRORS = 2.58;

function childrenSeconds(): number {
  const [user, system] = readFileSync("/proc/self/stat", "utf8").split(") ")[1].split(" ").slice(13, 15);
  return (Number(user) + Number(system)) / 100;
}

const [began, before] = [performance.now(), childrenSeconds()];
const { model, difference, successes, episodes } = await trainReach(["--seed", process.argv[2] ?? "0"]);
const [seconds, cpu] = [(performance.now() - began) / 1000, childrenSeconds() - before];
console.log(`The example took ${seconds.toFixed(0)} s, and ${cpu.toFixed(0)} s of CPU time.`);
console.log(
  `In Stable-Baselines3 it succeeds in ${successes} of ${episodes}. The export is within ${difference} of it.`,
);

const { metrics, n_episodes, score } = await scoreOfficially(model, join(TRAINING, "task.yaml"));
const [own, official] = [successes / episodes, metrics.success_rate];
console.log(`Officially, over ${n_episodes} hidden episodes: ${JSON.stringify({ ...metrics, score })}`);

const pooled = (successes + official * n_episodes) / (episodes + n_episodes);
const error = Math.sqrt(pooled * (1 - pooled) * (1 / episodes + 1 / n_episodes));
const agrees = Math.abs(own - official) <= MOST_ERRORS * error;
console.log(`The two rates ${agrees ? "agree" : "differ"}.`);
if (!agrees || Math.min(own, official) < LEAST_RATE || seconds > MOST_SECONDS) process.exitCode = 1;
