// Whole commands, with their start, against another built checkout. Argument: that checkout's folder.
import { deepStrictEqual } from "node:assert";
import { execFile } from "node:child_process";
import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { promisify } from "node:util";
import { build } from "vite";
import { median, type Pair, report, speedUp, wallSeconds } from "./speed/figures.ts";

const STEPPED = ["cartpole-swingup", "pick-and-place", "door-open"];

interface Timing {
  seconds: number;
  /** The same on both sides where they did the same work. */
  work?: unknown;
}

async function node(...words: string[]): Promise<string> {
  return (await promisify(execFile)(process.execPath, words, { maxBuffer: Infinity })).stdout;
}

async function timeRun(checkout: string, flags: string): Promise<Timing> {
  const words = [resolve(checkout, "dist/node/cli.js"), "run", "pick-and-place", "--json", ...flags.split(" ")];
  let printed = "";
  const seconds = await wallSeconds(async () => (printed = await node(...words)));
  return { seconds, work: JSON.parse(printed).episodes.map(({ state_hash }: { state_hash: string }) => state_hash) };
}

async function timeSteps(checkout: string, name: string): Promise<Timing> {
  const library = pathToFileURL(resolve(checkout, "dist/node/index.js")).href;
  return JSON.parse(await node("e2e/bench/speed/time-steps.js", library, name));
}

/** The sides take turns at going first. Prints their median times, and gives how many times as fast the first is. */
async function compare(what: string, rounds: number, ...sides: (() => Promise<Timing>)[]): Promise<number> {
  const pairs: Pair[] = [];
  for (let round = 0; round < rounds; round++) {
    const timings: Timing[] = [];
    for (const side of round % 2 ? [1, 0] : [0, 1]) timings[side] = await sides[side]();
    deepStrictEqual(timings[0].work, timings[1].work, `${what}: the sides played unlike episodes.`);
    pairs.push({ count: 1, ours: timings[0].seconds, theirs: timings[1].seconds });
  }
  const [ours, theirs] = (["ours", "theirs"] as const).map((side) => median(pairs.map((pair) => pair[side])));
  console.log(`${what}: ${ours.toFixed(2)} s and ${theirs.toFixed(2)} s`);
  return speedUp(pairs);
}

async function measure(baseline: string, rounds: number): Promise<void> {
  await build({ logLevel: "warn", build: { ssr: true } });
  const checkouts = [".", baseline];
  const short = checkouts.map((checkout) => () => timeRun(checkout, "--episodes 2"));
  report("  share of its time", 1 / (await compare("2 episodes, here and in the baseline", 2 * rounds, ...short)), {
    most: 0.6,
  });
  const long = [2, 1].map((workers) => () => timeRun(".", `--episodes 200 --workers ${workers}`));
  report("  times as fast", await compare("200 episodes, on two workers and on one", rounds, ...long), { least: 1.6 });
  for (const name of STEPPED) {
    const sides = checkouts.map((checkout) => () => timeSteps(checkout, name));
    // Two timings of one checkout differ by a few hundredths.
    report("  times as fast", await compare(`env.step of ${name}, here and in the baseline`, rounds, ...sides), {
      least: 0.95,
    });
  }
}

const [baseline, rounds = "5"] = process.argv.slice(2);
if (baseline && existsSync(resolve(baseline, "dist/node/cli.js")) && Number(rounds) >= 1) {
  await measure(baseline, Number(rounds));
} else {
  console.error("Give the folder of a built checkout: npm run bench -- start FOLDER [ROUNDS]");
  process.exitCode = 2;
}
