// `ale_gym` against the originals, EnvPool and one Node thread, by wall time and with resets. Arguments: Meta-World tasks.
import { makeVectorEnv } from "../../../src/catalog/make-env.ts";
import { sum } from "../../../src/math/portable.ts";
import { MAX_STEPS } from "../../../src/suites/metaworld/names.ts";
import * as cases from "./cases.ts";
import { geometricMean, report, wallSeconds } from "./figures.ts";
import { type AskPython, withPythonSide } from "./python-side.ts";

const ENVS = 16;
const ROUNDS = 3;
/** Calls, of which the last resets. */
const EPISODE = MAX_STEPS + 1;

/**
 * The calls of each side's turn, and those before the first that warm it up. Each is timed over whole episodes. Ours would
 * prepare a reset during the others' turns, so every turn first plays an episode that uses that reset up.
 */
const SIDES = {
  vector: { envs: ENVS, warmUp: 20, untimed: EPISODE, timed: EPISODE },
  thread: { envs: ENVS, warmUp: 250, untimed: 0, timed: EPISODE },
  envpool: { envs: ENVS, warmUp: 20, untimed: 0, timed: EPISODE },
  async: { envs: ENVS, warmUp: 20, untimed: 0, timed: EPISODE / ROUNDS },
  single: { envs: 1, warmUp: 6 * EPISODE, untimed: EPISODE, timed: 2 * EPISODE },
  original: { envs: 1, warmUp: 20, untimed: 0, timed: EPISODE },
};
type Side = keyof typeof SIDES;
/** Seconds: of wall time, and of CPU time in Python's process and in ours. */
type Times = Record<"wall" | "python" | "simulators", number>;

const COMPARISONS: { what: string; ours: Side; theirs: Side; least?: number }[] = [
  { what: "make_vec against AsyncVectorEnv", ours: "vector", theirs: "async", least: 3 },
  { what: "make_vec against one Node thread", ours: "vector", theirs: "thread", least: 1.1 },
  { what: "make_vec against EnvPool", ours: "vector", theirs: "envpool" },
  { what: "make against the original", ours: "single", theirs: "original", least: 1.5 },
];

/** Steps a second, by side. */
async function measure(name: string, ask: AskPython): Promise<Partial<Record<Side, number>>> {
  const sides: Side[] = [...(await ask<Side[]>("open", name, ENVS)), "thread"];
  const thread = await makeVectorEnv(name, ENVS);
  thread.reset();
  async function time(side: Side, untimed: number, calls: number): Promise<Times> {
    if (side !== "thread") return ask<Times>("time", side, untimed, calls);
    const actions = Array.from({ length: calls }, () => new Float64Array(4 * ENVS).map(() => 2 * Math.random() - 1));
    const wall = await wallSeconds(async () => {
      for (const action of actions) thread.step(action);
    });
    return { wall, python: 0, simulators: 0 };
  }

  const turns = new Map(sides.map((side): [Side, Times[]] => [side, []]));
  for (const side of sides) await time(side, 0, SIDES[side].warmUp);
  for (let round = 0; round < ROUNDS; round++)
    for (const [side, times] of turns) times.push(await time(side, SIDES[side].untimed, SIDES[side].timed));
  thread.close();
  await ask("close");

  console.log(name);
  const rates = [...turns].map(([side, times]) => {
    const { envs, timed } = SIDES[side];
    const perCall = (clock: keyof Times): number => sum(times.map((each) => each[clock])) / (ROUNDS * timed);
    const stages = (["wall", "python", "simulators"] as const).filter(perCall);
    const rate = envs / perCall("wall");
    const each = stages.map((clock) => `${clock} ${Math.round(1e6 * perCall(clock))}`).join(", ");
    console.log(`  ${side}: ${Math.round(rate).toLocaleString("en")}; µs a call: ${each}`);
    return [side, rate];
  });
  return Object.fromEntries(rates);
}

const given = process.argv.slice(2);
const measured: Partial<Record<Side, number>>[] = [];
console.log(`Steps a second with ${ENVS} envs and with one, and the CPU time of Python and of our simulators`);
await withPythonSide(async (ask) => {
  for (const name of await cases.installedAmong(given.length > 0 ? given : cases.META_WORLD))
    measured.push(await measure(name, ask));
}, "e2e/bench/speed/vector_side.py");

for (const { what, ours, theirs, least = 0 } of measured.length > 0 ? COMPARISONS : []) {
  const ratios = measured.map((rates) => Number(rates[ours]) / Number(rates[theirs]));
  const title = `${what} (${ratios.map((ratio) => ratio.toFixed(2)).join(", ")}), geometric mean`;
  if (!ratios.every(Number.isFinite)) console.log(`Not measured: ${what}, which is not installed.`);
  else if (least) report(title, geometricMean(ratios), { least });
  else console.log(`${title}: ${geometricMean(ratios).toFixed(2)}`);
}
