import { totalmem } from "node:os";

export const MIB = 1024 * 1024;

/** A container's limit, where there is one. A quarter is left to the system. */
const HOST_BUDGET_MIB = Math.floor((0.75 * Math.min(totalmem(), process.constrainedMemory() || Infinity)) / MIB);

/** A quarter of the budget, or on a small host up to half of it. */
function shareOf(budgetMib: number): number {
  return Math.floor(Math.max(budgetMib / 4, Math.min(2048, budgetMib / 2)));
}

export const DEFAULT_LIMITS = {
  /** Of one request that carries files, and of one folder in the submissions volume. */
  message_bytes: 64 * MIB,
  /** Of one attempt, over all its scenarios. */
  episodes: 10_000,
  /** Actions in one Step, and calls in one StepMany. */
  chunk: 10_000,
  /** A token shares this limit and the rate with the agent tokens that it makes. */
  envs_per_token: 256,
  envs: 1024,
  calls_per_second: 20_000,
  /** The evaluator and all its processes. */
  memory_mib: HOST_BUDGET_MIB,
  /** One submitter's sessions, practice envs, batches and calls, and the checking of the benchmarks that they bring. */
  submitter_memory_mib: shareOf(HOST_BUDGET_MIB),
  /** A submitter's attempts that have not ended. */
  open_attempts: 16,
  /** What is kept for good of a submitter's attempts that no quota bounds: their benchmarks, actions and receipts. */
  stored_mib: 4096,
  /** A submitter's attempts at one challenge with a quota that an error ended among hidden episodes. Each was free. */
  failed_attempts: 3,
  /** A submitter's proposals that have not been decided. */
  open_proposals: 8,
  /** Of one submitter. */
  proposals_per_hour: 30,
  /** Of CPU time, for the doctor on one proposal. */
  precheck_seconds: 120,
  /** Without a call, after which a practice env closes and a session expires. */
  idle_seconds: 900,
  /** For an official env to begin its session or batch. */
  start_seconds: 24 * 3600,
  /** For a session to end, however often it calls. */
  session_seconds: 7 * 24 * 3600,
  /** For loading a benchmark, or for one reset or step. */
  simulation_seconds: 60,
  /** Of CPU time, for one episode of a batch. */
  episode_seconds: 900,
  /** For which a batch waits while no worker of the queue can run it. */
  queue_seconds: 3600,
  /** For an adapter's `runBatchEval`. */
  adapter_batch_seconds: 6 * 3600,
};

export type Limits = typeof DEFAULT_LIMITS;

/** The defaults, where an operator has not set a limit. The share follows the budget. */
export function resolveLimits(given: Partial<Limits> = {}): Limits {
  return { ...DEFAULT_LIMITS, submitter_memory_mib: shareOf(given.memory_mib ?? HOST_BUDGET_MIB), ...given };
}
