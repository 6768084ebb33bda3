import { BenchwrightError } from "../../document/error.ts";
import type { EpisodePool } from "../../rollout/episode-job.ts";

/**
 * A pool of `size` threads that is opened by its first job. A job past `seconds` fails its run: the pool's own
 * watchdog minds policies, but a submitted scene can be endless too. Jobs wait here, so that waiting is not counted.
 */
export function createLocalPool(open: () => EpisodePool, size: number, seconds: number): EpisodePool {
  const waiting: (() => void)[] = [];
  let free = size;
  let pool: EpisodePool | undefined;

  return {
    async run(setup, job, signal) {
      if (--free < 0) await new Promise<void>((resolve) => waiting.push(resolve));
      const stop = new AbortController();
      const cancel = (): void => stop.abort(signal?.reason);
      const tooLong = (): void => stop.abort(new BenchwrightError("time-limit", `An episode took over ${seconds} s.`));
      const timer = setTimeout(tooLong, seconds * 1000);
      signal?.addEventListener("abort", cancel);
      try {
        signal?.throwIfAborted();
        pool ??= open();
        return await pool.run(setup, job, stop.signal);
      } finally {
        clearTimeout(timer);
        signal?.removeEventListener("abort", cancel);
        free++;
        waiting.shift()?.();
      }
    },
    close: async () => pool?.close(),
  };
}
