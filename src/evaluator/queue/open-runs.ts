import type { Redis } from "ioredis";
import type { Logger } from "pino";
import { toErrorReport } from "../../core/error.ts";
import type { EpisodePool } from "../../runs/pools/pool.ts";
import { type Answer, type QueuedEpisode, toAnswer } from "./messages.ts";
import { fetchRun, isWanted, type QueuedRun } from "./shared-run.ts";

interface OpenRun {
  fetched: Promise<QueuedRun | undefined>;
  stop: AbortController;
  declined?: { reason: string; until: number };
}

/** Faults of this machine, and not of the run. */
const DECLINED_CODES = ["missing-pack", "benchmark-differs"];
const OTHER_BUILD =
  "The worker was built from other sources than the study's command, so its episodes could differ. Install the same build on both.";
/** After which it looks again, so that a pack may be installed while it runs. */
const DECLINED_MS = 2000;

/** The runs that a worker has fetched, and the playing of their episodes. */
export class OpenRuns {
  private readonly runs = new Map<string, OpenRun>();

  constructor(
    private readonly redis: Redis,
    private readonly pool: EpisodePool,
    private readonly log: Logger,
  ) {}

  /** Gives nothing where the run is no longer wanted. Rejects where its files cannot be fetched. */
  async play({ run: id, job }: QueuedEpisode): Promise<Answer | undefined> {
    const run = this.runs.get(id) ?? this.open(id);
    const setup = await run.fetched;
    if (!setup) return undefined;
    if (setup.build && setup.build !== import.meta.env.SOURCE_DIGEST) return this.decline(run, OTHER_BUILD);
    if (run.declined && performance.now() < run.declined.until) return { declined: run.declined.reason };
    try {
      return toAnswer(await this.pool.run(setup, { ...job, seed: BigInt(job.seed) }, run.stop.signal));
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

  private decline(run: OpenRun, reason: string): Answer {
    if (run.declined?.reason !== reason) this.log.error({ reason }, "leaving a batch to other workers");
    run.declined = { reason, until: performance.now() + DECLINED_MS };
    return { declined: reason };
  }
}
