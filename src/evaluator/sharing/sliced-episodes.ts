import { resolveConfig } from "../../catalog/env-config.ts";
import { openBenchmark } from "../../catalog/open.ts";
import { memorySource } from "../../files/file-source.ts";
import { withOwnBuffers } from "../../ipc/node-child.node.ts";
import type { EpisodeJob, EpisodeResult } from "../../runs/episode-job.ts";
import type { EpisodePhase } from "../../runs/episode-runner.ts";
import { keptRunner, openRunner } from "../../runs/pools/episode-host.ts";
import { runInThisThread } from "../../runs/practice.ts";
import type { RunSetup } from "../../runs/run-setup.ts";

/** Where a slice ended. */
export type Progress = { phase: EpisodePhase } | { result: EpisodeResult };

const SLICE_MS = 100;
/** Enough for V8 to optimise the engine and the script runtime. */
const WARM_UP = { benchmark: "stack", episodes: 12 };

/** What a batch's process does: it plays one episode a slice at a time, and rests until it is asked for the next. */
export class SlicedEpisodes {
  private report: { resolve(progress: Progress): void; reject(error: unknown): void } | undefined;
  private resume = (): void => {};
  private sliceEnd = 0;

  /** Plays the first slice. Gives nothing where it has to be sent the setup. */
  async begin(key: string, job: EpisodeJob, setup?: RunSetup): Promise<Progress | undefined> {
    for (const part of [setup?.bundle, setup?.policy]) {
      if (part && "files" in part) Object.assign(part, { files: withOwnBuffers(part.files) });
    }
    const runner = setup ? await openRunner(setup) : keptRunner(key);
    if (!runner) return undefined;
    this.resume = () =>
      void runner
        .run(job, (phase) => this.pauseAt(phase))
        .then(
          (result) => this.report?.resolve({ result }),
          (error) => this.report?.reject(error),
        );
    return this.advance();
  }

  async warmUp(): Promise<void> {
    const benchmark = await openBenchmark(WARM_UP.benchmark, memorySource(new Map()));
    await runInThisThread(
      benchmark,
      resolveConfig(benchmark),
      { kind: "reference" },
      { episodes: WARM_UP.episodes, seed: 0 },
    );
  }

  advance(): Promise<Progress> {
    this.sliceEnd = performance.now() + SLICE_MS;
    return new Promise((resolve, reject) => {
      this.report = { resolve, reject };
      this.resume();
    });
  }

  /** The watchdog has to know of loading and of the first step before either begins. */
  private pauseAt(phase: EpisodePhase): Promise<void> | undefined {
    if (phase !== "loading" && phase > 0 && performance.now() < this.sliceEnd) return undefined;
    this.report?.resolve({ phase });
    return new Promise((resolve) => (this.resume = resolve));
  }
}
