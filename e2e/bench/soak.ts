// `npm run bench -- soak [KILLS [SEED]]` kills an evaluator, its worker and their Redis, and fills the evaluator's disk,
// while batches and sessions run. It fails at the first breach. Needs Linux and `redis-server`.
import { once } from "node:events";
import { rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as delay } from "node:timers/promises";
import { createRng } from "../../src/math/rng.ts";
import { task } from "../support/evaluator.ts";
import { auditBatches, auditSessions } from "./soak/audit.ts";
import { Cluster } from "./soak/cluster.ts";
import { type Blow, MODES, type Mode, planBlows, STAGES, VICTIMS } from "./soak/plan.ts";
import { EPISODES, User } from "./soak/users.ts";

/** With no blow for so long, an attempt or the evaluator is stuck. A lost worker holds an episode up for 10 s. */
const STUCK_SECONDS = 180;
/** The second goes on while the first waits for a lost worker's episode. */
const BATCHES_AT_ONCE = 2;
const IDLE_MS = 50;

const [kills = 200, seed = 1] = process.argv.slice(2).map(Number);
if (![kills, seed].every(Number.isSafeInteger) || kills < 1 || seed < 0) {
  console.error("The soak takes a number of kills and a seed, both whole numbers.");
  process.exit(2);
}

const ended = new AbortController();
const { signal } = ended;
const watchdog = setTimeout(() => ended.abort(new Error(`Stuck for ${STUCK_SECONDS} s.`)), STUCK_SECONDS * 1000);
for (const name of ["SIGINT", "SIGTERM"]) process.once(name, () => ended.abort(new Error(`Ended by ${name}.`)));
const cluster = new Cluster(signal);
const rounds = planBlows(kills, createRng(seed));
const fallen: Blow[] = [];
let striking: Promise<void> | undefined;

async function enrol(mode: Mode): Promise<User> {
  const { harness } = await cluster.evaluator;
  const { value } = task({ benchmark: "guarded", nEpisodes: EPISODES[mode], target: 0.9, envConfig: { goal: 0.34 } });
  await harness.createChallenge({ challenge: { name: mode, quota: 1_000_000, task: value } });
  return new User(mode, (await harness.createToken({ name: mode })).token, cluster, signal);
}

async function strike(blow: Blow): Promise<void> {
  await delay(blow.afterMs, undefined, { signal });
  await cluster.strike(blow);
  fallen.push(blow);
  watchdog.refresh();
  if (rounds[0].length > 0) return;
  rounds.shift();
  console.log(`${fallen.filter(({ victim }) => victim !== "disk").length} kills, ${Math.round(process.uptime())} s`);
}

/** One blow falls at a time: the first of this round that is meant for that moment. */
function onStage(mode: Mode, stage: number): void {
  const place = rounds[0]?.findIndex((blow) => blow.mode === mode && blow.stage === stage) ?? -1;
  if (striking || place < 0) return;
  striking = strike(rounds[0].splice(place, 1)[0])
    .catch((error) => ended.abort(error))
    .finally(() => (striking = undefined));
}

async function keepAttempting(user: User): Promise<void> {
  while (rounds.length > 0) {
    if (!striking && rounds[0].some(({ mode }) => mode === user.mode)) await user.attempt(onStage);
    else await delay(IDLE_MS, undefined, { signal });
  }
}

function printBlows(): void {
  const rows = [...VICTIMS, "disk"].flatMap((victim) =>
    MODES.map((mode) => {
      const aimed = fallen.filter((blow) => blow.victim === victim && blow.mode === mode);
      const counts = STAGES.map((name, stage) => [name, aimed.filter((blow) => blow.stage === stage).length]);
      return [`${victim}, in a ${mode}`, Object.fromEntries(counts)];
    }),
  );
  console.table(Object.fromEntries(rows));
  const spells = `${fallen.length - kills} spells of a full disk (${cluster.killsOnFullDisk} ended by one more kill)`;
  console.log(`Seed ${seed}: ${kills} kills and ${spells} in ${Math.round(process.uptime())} s.`);
}

async function soak(): Promise<void> {
  await cluster.ready();
  const [batcher, player] = [await enrol("batch"), await enrol("session")];
  await batcher.attempt(() => {});
  await Promise.all([player, ...new Array(BATCHES_AT_ONCE).fill(batcher)].map(keepAttempting));
  watchdog.refresh();
  // Whatever the last blow was, both modes must work after it.
  await Promise.all([batcher, player].map((user) => user.attempt(() => {})));
  const counts = [await auditBatches(batcher, await cluster.evaluator), await auditSessions(player)];
  printBlows();
  console.log(counts.join("\n"));
}

const aborted = once(signal, "abort").then(() => signal.throwIfAborted());
const breach = await Promise.race([soak(), aborted]).catch((error) => error);
clearTimeout(watchdog);
ended.abort();
await striking;
const logs = await cluster.stop();
if (breach) {
  writeFileSync(join(cluster.folder, "last.log"), logs);
  console.error(breach, `\nAfter ${fallen.length} blows, the last being`, fallen.at(-1));
  console.error(`The database and the last logs are in ${cluster.folder}.`);
  process.exitCode = 1;
} else {
  rmSync(cluster.folder, { recursive: true });
}
