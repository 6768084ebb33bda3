import type { EpisodeJob, EpisodeResult, RunPlan } from "./episode-job.ts";
import type { EpisodePool } from "./pools/pool.ts";

interface Schedule extends Pick<EpisodeJob, "hidden" | "keep"> {
  /** For each scenario. */
  episodes: number;
  seedOf(scenario: number, episode: number): EpisodeJob["seed"];
  /** The episodes that the caller already has. They are not played. */
  done?: Iterable<Pick<EpisodeJob, "scenario" | "episode">>;
  /** Takes each episode as it ends, in any order. Its worker gets no other until this has settled. */
  sink(job: EpisodeJob, result: EpisodeResult): void | Promise<void>;
  signal?: AbortSignal;
}

/** Plays a run on a pool, and keeps none of it. The signal or the first failure rejects it, and the sink gets no more. */
export async function scheduleEpisodes<Setup extends { plan: RunPlan }>(
  pool: EpisodePool<Setup>,
  setup: Setup,
  { episodes, seedOf, hidden, keep, done = [], sink, signal }: Schedule,
): Promise<void> {
  const skipped = new Set(Array.from(done, ({ scenario, episode }) => scenario * episodes + episode));
  const total = episodes * setup.plan.scenarios.length;
  const ended = new AbortController();
  let next = 0;

  async function playInTurn(): Promise<void> {
    // A signal of its own, since many listeners on one draw a warning.
    const stop = AbortSignal.any(signal ? [signal, ended.signal] : [ended.signal]);
    while (next < total) {
      stop.throwIfAborted();
      const index = next++;
      if (skipped.has(index)) continue;
      const [scenario, episode] = [Math.floor(index / episodes), index % episodes];
      const job = { scenario, episode, seed: seedOf(scenario, episode), hidden, keep };
      const result = await pool.run(setup, job, stop);
      stop.throwIfAborted();
      await sink(job, result);
    }
  }

  await Promise.all(Array.from({ length: Math.min(pool.size, total) }, playInTurn)).finally(() => ended.abort());
}
