// An evaluator's memory as 100 practice envs open and close, and its steps a second against its rate limit.
import { execFileSync } from "node:child_process";
import { setTimeout as delay } from "node:timers/promises";
import { fromWireSpace, toTensor } from "../../src/wire/tensor.ts";
import { serve, until } from "../support/evaluator.ts";

const ENVS = 100;
const CYCLES = 3;
const STEPS = 20;
/** Of the memory that the open envs took above a cold start, the share that may remain after any cycle. */
const MOST_KEPT = 0.1;
const MIB = 1024 * 1024;

const evaluator = await serve(["drawer-open", "--log-level", "silent"]);
const client = evaluator.harness;

/** Resident bytes of the evaluator and its simulators. Pages that they share count for each. */
function memory(): number {
  const lines = execFileSync("ps", ["-A", "-o", "pid=,ppid=,rss="], { encoding: "utf8" }).trim().split("\n");
  const rows = lines.map((line) => line.trim().split(/\s+/).map(Number));
  return rows.reduce((sum, [pid, parent, kib]) => sum + ([pid, parent].includes(evaluator.pid) ? 1024 * kib : 0), 0);
}

async function settledMemory(): Promise<number> {
  await until(async () => (await evaluator.gauge("benchwright_simulators")) === 0, 250);
  await delay(1000);
  return memory();
}

async function perSecond(count: number, work: () => Promise<unknown>): Promise<number> {
  const start = performance.now();
  await work();
  return Math.round((1000 * count) / (performance.now() - start));
}

try {
  const cold = await settledMemory();
  const { limits } = await client.getInfo({});
  console.log(`At rest: ${Math.round(cold / MIB)} MiB. The rate limit is ${limits.calls_per_second} calls a second.`);
  for (let cycle = 1; cycle <= CYCLES; cycle++) {
    const envs = await Promise.all(Array.from({ length: ENVS }, () => client.createEnv({})));
    const { action: space } = await client.getSpec(envs[0]);
    const action = toTensor(fromWireSpace(space).low.map(() => 0));
    await Promise.all(envs.map(({ envId }) => client.reset({ envId })));
    const single = await perSecond(ENVS * STEPS, async () => {
      for (let step = 0; step < STEPS; step++)
        await Promise.all(envs.map(({ envId }) => client.step({ envId, action })));
    });
    const calls = envs.map(({ envId }) => ({ call: { case: "step" as const, value: { envId, action } } }));
    const many = await perSecond(ENVS * STEPS, async () => {
      for (let step = 0; step < STEPS; step++) await client.stepMany({ calls });
    });
    const open = memory();
    await Promise.all(envs.map((env) => client.closeEnv(env)));
    const closed = await settledMemory();

    const kept = (closed - cold) / (open - cold);
    const sizes = `${Math.round(open / MIB)} MiB open, ${Math.round(closed / MIB)} MiB closed, ${kept.toFixed(2)} kept`;
    console.log(
      `Cycle ${cycle}: ${sizes}; ${single} steps a second by Step, ${(many / single).toFixed(1)} times that by StepMany.`,
    );
    if (kept > MOST_KEPT) process.exitCode = 1;
  }
} finally {
  await evaluator.stop();
}
