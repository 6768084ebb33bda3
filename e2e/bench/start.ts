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

/** Each round has a timing for each side. */
async function timeSteps(checkouts: string[], name: string): Promise<Timing[][]> {
  const libraries = checkouts.map((checkout) => pathToFileURL(resolve(checkout, "dist/node/index.js")).href);
  return JSON.parse(await node("e2e/bench/speed/time-steps.js", name, ...libraries));
}

/** The sides take turns at going first. */
async function inTurns(rounds: number, sides: (() => Promise<Timing>)[]): Promise<Timing[][]> {
  const timings = Array.from({ length: rounds }, (): Timing[] => []);
  for (let round = 0; round < rounds; round++)
    for (const side of round % 2 ? [1, 0] : [0, 1]) timings[round][side] = await sides[side]();
  return timings;
}

/** Prints the sides' median times, and gives how many times as fast the first is. */
function compare(what: string, rounds: Timing[][]): number {
  const pairs = rounds.map(([ours, theirs]): Pair => {
    deepStrictEqual(ours.work, theirs.work, `${what}: the sides played unlike episodes.`);
    return { count: 1, ours: ours.seconds, theirs: theirs.seconds };
  });
  const [ours, theirs] = (["ours", "theirs"] as const).map((side) => median(pairs.map((pair) => pair[side])));
  console.log(`${what}: ${ours.toPrecision(3)} s and ${theirs.toPrecision(3)} s`);
  return speedUp(pairs);
}

async function measure(baseline: string, rounds: number): Promise<void> {
  await build({ logLevel: "warn", build: { ssr: true } });
  const checkouts = [".", baseline];
  const short = checkouts.map((checkout) => () => timeRun(checkout, "--episodes 2"));
  const shortRuns = await inTurns(2 * rounds, short);
  report("  share of its time", 1 / compare("2 episodes, here and in the baseline", shortRuns), { most: 0.6 });
  const long = [2, 1].map((workers) => () => timeRun(".", `--episodes 200 --workers ${workers}`));
  const longRuns = await inTurns(rounds, long);
  report("  times as fast", compare("200 episodes, on two workers and on one", longRuns), { least: 1.6 });
  for (const name of STEPPED) {
    const steps = await timeSteps(checkouts, name);
    // Two timings of one checkout differ by a few hundredths.
    report("  times as fast", compare(`env.step of ${name}, here and in the baseline`, steps), { least: 0.95 });
  }
}

const [baseline, rounds = "5"] = process.argv.slice(2);
if (baseline && existsSync(resolve(baseline, "dist/node/cli.js")) && Number(rounds) >= 1) {
  await measure(baseline, Number(rounds));
} else {
  console.error("Give the folder of a built checkout: npm run bench -- start FOLDER [ROUNDS]");
  process.exitCode = 2;
}
