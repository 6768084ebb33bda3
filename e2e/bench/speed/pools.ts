import { resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { openBundle } from "../../../src/catalog/open.ts";
import type { EpisodePool } from "../../../src/runs/pools/pool.ts";
import { createThreadPool } from "../../../src/runs/pools/thread-pool.node.ts";
import type { RunSetup } from "../../../src/runs/run-setup.ts";
import { setupFor } from "../../../src/runs/testing/setup.ts";
import { bundleOf } from "./cases.ts";

/** The pool of `benchwright run`, on the built worker. */
export function builtPool(size: number): EpisodePool {
  return createThreadPool({ size, workerFile: pathToFileURL(resolve("dist/node/episode-worker.js")).href });
}

/** With the benchmark's reference policy. */
export async function setupOf(name: string): Promise<RunSetup> {
  return setupFor(await openBundle(await bundleOf(name)), { kind: "reference" });
}

/** Plays the seeds from `first` on, and gives their hashes. A faulted episode would be no work at all, so it throws. */
export function playSeeds(pool: EpisodePool, setup: RunSetup, first: number, count: number): Promise<unknown[]> {
  return Promise.all(
    Array.from({ length: count }, async (_, at) => {
      const { outcome } = await pool.run(setup, { scenario: 0, episode: first + at, seed: first + at, hidden: false });
      if (outcome.fault) throw new Error(`Seed ${first + at} faulted: ${outcome.fault.message}`);
      return outcome.state_hash;
    }),
  );
}
