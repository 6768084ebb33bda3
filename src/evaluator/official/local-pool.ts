import { BenchwrightError } from "../../document/error.ts";
import type { EpisodePool } from "../../rollout/episode-job.ts";
import type { BatchPool } from "./batch-pool.ts";

/** An episode past `seconds` fails its run: a pool's own watchdog minds policies, but a submitted scene can be endless too. */
export async function withinSeconds<Result>(
  seconds: number,
  signal: AbortSignal | undefined,
  play: (signal: AbortSignal) => Promise<Result>,
): Promise<Result> {
  signal?.throwIfAborted();
  const stop = new AbortController();
  const cancel = (): void => stop.abort(signal?.reason);
  const tooLong = (): void => stop.abort(new BenchwrightError("time-limit", `An episode took over ${seconds} s.`));
  const timer = setTimeout(tooLong, seconds * 1000);
  signal?.addEventListener("abort", cancel);
  try {
    return await play(stop.signal);
  } finally {
    clearTimeout(timer);
    signal?.removeEventListener("abort", cancel);
  }
}

/** A pool of `size` threads that is opened by its first job. Jobs wait here, so that waiting is not counted in `seconds`. */
export function createLocalPool(open: () => EpisodePool, size: number, seconds: number): BatchPool {
  const waiting: (() => void)[] = [];
  let free = size;
  let pool: EpisodePool | undefined;

  return {
    lanes: size,
    async run(setup, job, signal) {
      if (--free < 0) await new Promise<void>((resolve) => waiting.push(resolve));
      try {
        return await withinSeconds(seconds, signal, (stop) => {
          pool ??= open();
          return pool.run(setup, job, stop);
        });
      } finally {
        free++;
        waiting.shift()?.();
      }
    },
    close: async () => pool?.close(),
  };
}
