// What one episode of a batch costs the evaluator and Redis, against what it costs a worker. Needs `redis-server`.
import { usage } from "../../src/ipc/usage.node.ts";
import { runBatch, serve, task } from "../support/evaluator.ts";
import { childrenOf } from "../support/harm.ts";
import { startRedis, startWorker } from "../support/queue.ts";

const BENCHMARK = "drawer-open";
const EPISODES = 200;
const POLICY = { builtin: "reference" };

/** With the processes in which it plays episodes. */
function cpuMs(pid: number): number {
  return [pid, ...childrenOf(pid, "batch-worker")].reduce((sum, each) => sum + 1000 * (usage.cpuSeconds(each) ?? 0), 0);
}

const redis = await startRedis();
const queued = await serve([BENCHMARK, "--queue", redis.url, "--log-level", "silent"]);
const local = await serve([BENCHMARK, "--workers", "1", "--log-level", "silent"]);
const worker = await startWorker(redis.url, { logLevel: "silent" });

async function secondsFor({ harness }: typeof local, nEpisodes: number): Promise<number> {
  const start = performance.now();
  await runBatch(harness, task({ benchmark: BENCHMARK, nEpisodes }), POLICY);
  return (performance.now() - start) / 1000;
}

try {
  for (const evaluator of [queued, local]) await secondsFor(evaluator, 20);
  const pids = { evaluator: queued.pid, Redis: redis.pid(), worker: worker.pid };
  for (let round = 1; round <= 3; round++) {
    const before = Object.values(pids).map(cpuMs);
    const byQueue = await secondsFor(queued, EPISODES);
    const costs = Object.entries(pids).map(
      ([name, pid], place) => `${name} ${((cpuMs(pid) - before[place]) / EPISODES).toFixed(1)}`,
    );
    const ratio = (await secondsFor(local, EPISODES)) / byQueue;
    console.log(
      `Round ${round}: ${ratio.toFixed(2)} of a local thread's speed. CPU ms an episode: ${costs.join(", ")}.`,
    );
  }
} finally {
  await Promise.all([worker.stop("SIGTERM"), queued.stop(), local.stop()]);
  await redis.stop();
}
