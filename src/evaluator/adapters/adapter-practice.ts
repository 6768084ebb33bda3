// An adapter as a benchmark for practice runs on this machine, with the hosting that an evaluator gives it.
import { BenchwrightError } from "../../core/error.ts";
import type { Benchmark } from "../../env/benchmark.ts";
import { DEFAULT_LIMITS } from "../limits.ts";
import { MemoryBudget } from "../sharing/memory-budget.ts";
import { hostAdapter } from "./adapter-benchmark.ts";
import { type AdapterPool, createAdapterPool } from "./adapter-pool.ts";

/** A simulator of the user's own may take long to load, and holds up nobody else. */
const LIMITS = { ...DEFAULT_LIMITS, simulation_seconds: 1800 };

/** Its scenario makes no env: only its pool plays it. */
export interface AdapterBenchmark extends Benchmark {
  /** For one run, with so many instances of the adapter. */
  createPool(size: number): AdapterPool;
}

/** Its processes end once `stopped`. */
export async function openAdapter(reference: string, stopped: AbortSignal): Promise<AdapterBenchmark> {
  const hosted = await hostAdapter(reference, LIMITS, new MemoryBudget(LIMITS), stopped);
  const { summary, manifest, digest, engine, revision, modes } = hosted;
  const { name } = summary;
  if (!modes.includes("interactive")) {
    const message = `${name} has only a batch pipeline of its own. To play a policy it needs reset, step, a verdict and metrics.`;
    throw new BenchwrightError("unsupported-mode", message);
  }
  const createEnv = (): Promise<never> =>
    Promise.reject(new BenchwrightError("wrong-kind", `${name} is an adapter, and has no scene here.`));
  return {
    summary,
    manifest,
    digest,
    engine,
    revision,
    select: () => ({ isSuite: false, scenarios: [{ name, manifest, createEnv }] }),
    createPool: (size) => createAdapterPool(hosted, size),
  };
}
