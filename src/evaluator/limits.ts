export const DEFAULT_LIMITS = {
  /** Of one request, and of one folder in the submissions volume. */
  message_bytes: 64 * 1024 * 1024,
  /** Of one attempt, over all its scenarios. */
  episodes: 10_000,
  /** Actions in one Step, and calls in one StepMany. */
  chunk: 10_000,
  /** A token shares this limit and the rate with the agent tokens that it makes. */
  envs_per_token: 256,
  envs: 1024,
  calls_per_second: 20_000,
  /** A submitter's attempts that have not ended. */
  open_attempts: 16,
  /** What is kept for good of a submitter's attempts that no quota bounds: their benchmarks, actions and receipts. */
  stored_mib: 4096,
  /** A submitter's attempts at one challenge with a quota that an error ended among hidden episodes. Each was free. */
  failed_attempts: 3,
  /** Without a call, after which a practice env closes and a session expires. */
  idle_seconds: 900,
  /** For an official env to begin its session or batch. */
  start_seconds: 24 * 3600,
  /** For a session to end, however often it calls. */
  session_seconds: 7 * 24 * 3600,
  /** For loading a benchmark, or for one reset or step. */
  simulation_seconds: 60,
  /** For one episode of a batch. */
  episode_seconds: 900,
  /** For which a batch waits while no worker of the queue can run it. */
  queue_seconds: 3600,
  /** For an adapter's `runBatchEval`. */
  adapter_batch_seconds: 6 * 3600,
};

export type Limits = typeof DEFAULT_LIMITS;
