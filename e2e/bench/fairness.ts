// One submitter's short batch, alone and while another does each of three harmful things. All of it is on loopback.
import { setTimeout as delay } from "node:timers/promises";
import { MIB } from "../../src/evaluator/limits.ts";
import { usage } from "../../src/ipc/usage.node.ts";
import { EvalState } from "../../src/wire/gen/ale/v1/ale_env_pb.ts";
import { serve, statusOf, task, until } from "../support/evaluator.ts";
import { childrenOf, ENDLESS_BATCH, emptyCalls, hillyTask, post } from "../support/harm.ts";

const BUDGET_MIB = 3072;
const MOST_SLOWDOWN = 3;
const MOST_REFUSAL_SECONDS = 1;
/** `npm run bench -- fairness SECONDS` gives a busy machine longer. */
const LONGEST_RUN_MS = 1000 * Number(process.argv[2] ?? 170);

const evaluator = await serve(["drawer-open", "--log-level", "silent", "--limit", `memory_mib=${BUDGET_MIB}`]);
const giveUp = setTimeout(() => {
  console.error(`Not done after ${LONGEST_RUN_MS / 1000} s. Is the machine busy?`);
  void evaluator.stop("SIGKILL").then(() => process.exit(1));
}, LONGEST_RUN_MS);
const { token } = await evaluator.harness.createToken({ name: "greedy" });
const greedy = evaluator.as(token);
const { limits } = await greedy.getInfo({});

/** Measured from outside, without the evaluator's own accounts. */
let peakBytes = 0;
let children: number[] = [];
const samplers = [
  setInterval(() => (children = childrenOf(evaluator.pid)), 500),
  setInterval(() => {
    const bytes = [evaluator.pid, ...children].reduce((sum, pid) => sum + (usage.bytes(pid) ?? 0), 0);
    peakBytes = Math.max(peakBytes, bytes);
  }, 20),
];

async function secondsOf(work: () => Promise<unknown>): Promise<number> {
  const start = performance.now();
  await work();
  return (performance.now() - start) / 1000;
}

let batches = 0;

/** Each is a new submitter's, so that the time that earlier ones used does not count against it. */
async function shortBatch(): Promise<void> {
  const calm = await evaluator.submitter(`calm-${batches++}`);
  const subject = task({ benchmark: "drawer-open", nEpisodes: 100 });
  const attemptId = (await calm.submit({ subject, policy: { builtin: "reference" } })).attempt.id;
  const now = async () => (await calm.getAttempt({ attemptId })).attempt;
  await until(async () => (await now()).finishedAt);
  if ((await now()).state !== EvalState.DONE) throw new Error((await now()).reason);
}

/** `begin` sets the harm up. It gives a call to repeat while the batch runs, which must be refused each time. */
async function measure(name: string, alone: number, begin: () => Promise<(() => Promise<boolean>) | undefined>) {
  peakBytes = 0;
  const isRefused = await begin();
  let isOver = false;
  const refusals: number[] = [];
  async function repeat(): Promise<void> {
    while (isRefused && !isOver) {
      refusals.push(
        await secondsOf(async () => {
          if (!(await isRefused())) throw new Error(`${name}: a call was not refused.`);
        }),
      );
      await delay(10);
    }
  }
  const [seconds] = await Promise.all([secondsOf(shortBatch).finally(() => (isOver = true)), repeat()]);
  for (const { id, finishedAt } of (await greedy.listAttempts({})).attempts) {
    if (!finishedAt) await greedy.cancelAttempt({ attemptId: id });
  }

  const slowest = Math.max(0, ...refusals);
  const refused = isRefused ? `${slowest.toFixed(2)} s, of ${refusals.length}` : "none";
  console.log(`| ${name} | ${(seconds / alone).toFixed(1)} times | ${Math.round(peakBytes / MIB)} MiB | ${refused} |`);
  if (seconds > MOST_SLOWDOWN * alone || peakBytes > BUDGET_MIB * MIB || slowest > MOST_REFUSAL_SECONDS)
    process.exitCode = 1;
}

try {
  await shortBatch();
  const alone = Math.min(await secondsOf(shortBatch), await secondsOf(shortBatch));
  console.log(
    `Alone: ${alone.toFixed(1)} s. The budget is ${BUDGET_MIB} MiB, and a share ${limits.submitter_memory_mib} MiB.\n`,
  );
  console.log("| Another submitter | The batch takes | Peak memory | Slowest refusal |\n|---|---|---|---|");

  await measure("Sends gzipped `StepMany`s of empty calls", alone, async () => {
    // One is past the bound on bytes, and the other only past that on entries.
    const bodies = [emptyCalls(), emptyCalls(16 * MIB)];
    let sent = 0;
    return async () =>
      (await post(evaluator.url, token, "StepMany", bodies[sent++ % 2], { "content-encoding": "gzip" })).code ===
      "resource_exhausted";
  });

  await measure("Runs four batches of million-step episodes", alone, async () => {
    for (let batch = 0; batch < 4; batch++) await greedy.submit(ENDLESS_BATCH);
    // They hold every core for a while first.
    await delay(10_000);
    return undefined;
  });

  await measure("Starts session after session of 1.1 GB", alone, async () => {
    const subject = hillyTask(3);
    const [first, second] = [await greedy.submit({ subject }), await greedy.submit({ subject })];
    await greedy.startEvalSession(first);
    let tried = 0;
    return async () =>
      (await statusOf(tried++ % 2 ? greedy.startEvalSession(second) : greedy.submit({ subject }))) ===
      "ResourceExhausted";
  });
} finally {
  for (const timer of [giveUp, ...samplers]) clearInterval(timer);
  await evaluator.stop();
}
