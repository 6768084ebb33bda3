import { setMaxListeners } from "node:events";
import type { Redis } from "ioredis";
import type { Logger } from "pino";
import { BenchwrightError, toErrorReport } from "../../document/error.ts";
import type { WorkerPool } from "../../rollout/episode-job.ts";
import { withinSeconds } from "../official/local-pool.ts";
import { type Answer, type QueuedEpisode, toAnswer } from "./messages.ts";
import { type FetchedRun, fetchRun, isWanted } from "./shared-run.ts";

interface OpenRun {
  fetched: Promise<FetchedRun | undefined>;
  stop: AbortController;
  /** Its benchmark has the evaluator's digest here too. */
  isChecked?: boolean;
  declined?: { reason: string; until: number };
}

/** Faults of this machine, and not of the run. */
const DECLINED_CODES = ["missing-pack", "benchmark-differs"];
/** After which it looks again, so that a pack may be installed while it runs. */
const DECLINED_MS = 2000;

/** The runs that a worker has fetched, and the playing of their episodes. It has at most one for each thread out. */
export class OpenRuns {
  private readonly runs = new Map<string, OpenRun>();

  constructor(
    private readonly redis: Redis,
    private readonly pool: WorkerPool,
    private readonly log: Logger,
  ) {}

  /** Gives nothing where the run is no longer wanted. Rejects where its files cannot be fetched. */
  async play({ run: id, job }: QueuedEpisode): Promise<Answer | undefined> {
    const run = this.runs.get(id) ?? this.open(id);
    const fetched = await run.fetched;
    if (!fetched) return undefined;
    if (run.declined && performance.now() < run.declined.until) return { declined: run.declined.reason };
    try {
      const result = await withinSeconds(fetched.episodeSeconds, run.stop.signal, async (signal) => {
        if (!run.isChecked) await this.check(fetched, signal);
        run.isChecked = true;
        return this.pool.run(fetched.setup, { ...job, seed: BigInt(job.seed) }, signal);
      });
      return toAnswer(result);
    } catch (error) {
      if (run.stop.signal.aborted) return undefined;
      const report = toErrorReport(error);
      if (DECLINED_CODES.includes(report.code)) return this.decline(run, report.message);
      // The message could show a hidden start.
      this.log.error({ run: id, code: report.code }, "an episode failed");
      return { error: report };
    }
  }

  /** Ends the episodes of batches that were cancelled, or whose evaluator is gone, and forgets their files. */
  async dropUnwanted(): Promise<void> {
    for (const [id, run] of [...this.runs]) if (!(await isWanted(this.redis, id))) this.drop(id, run);
  }

  dropAll(): void {
    for (const [id, run] of this.runs) this.drop(id, run);
  }

  private open(id: string): OpenRun {
    const run = { fetched: fetchRun(this.redis, id), stop: new AbortController() };
    setMaxListeners(0, run.stop.signal);
    this.runs.set(id, run);
    // After Redis was emptied, it is back within a beat.
    const forget = (): void => this.drop(id, run);
    run.fetched.then((fetched) => fetched ?? forget(), forget);
    return run;
  }

  private drop(id: string, run: OpenRun): void {
    if (this.runs.get(id) === run) this.runs.delete(id);
    run.stop.abort();
  }

  /** A suite's code and asset packs are not among the fetched files, but its digest covers them. */
  private async check({ setup }: FetchedRun, signal: AbortSignal): Promise<void> {
    const { name, digest } = await this.pool.plan(setup, signal);
    if (digest === setup.digest) return;
    const message = `${name} has another digest than at the evaluator. Install the same release and asset packs.`;
    throw new BenchwrightError("benchmark-differs", message);
  }

  private decline(run: OpenRun, reason: string): Answer {
    if (run.declined?.reason !== reason) this.log.error({ reason }, "leaving a batch to other workers");
    run.declined = { reason, until: performance.now() + DECLINED_MS };
    return { declined: reason };
  }
}
