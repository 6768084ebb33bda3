import { randomUUID } from "node:crypto";
import { setTimeout as delay } from "node:timers/promises";
import { Queue } from "bullmq";
import type { Redis } from "ioredis";
import { BenchwrightError } from "../../core/error.ts";
import type { EpisodeJob, EpisodeResult } from "../../runs/episode-job.ts";
import type { EpisodePool } from "../../runs/pools/pool.ts";
import type { RunSetup } from "../../runs/run-setup.ts";
import type { Limits } from "../limits.ts";
import type { Telemetry } from "../telemetry.ts";
import { parseQueueAddress, type QueueOptions } from "./address.ts";
import { Backlog, type Ticket } from "./backlog.ts";
import { connect, Outage, RECONNECT_MS } from "./connection.ts";
import {
  BEAT_MS,
  CONTESTED_QUEUE_NAME,
  KEPT_SECONDS,
  PREFIX,
  pack,
  QUEUE_NAME,
  type QueuedEpisode,
  RELEASE,
  type Reply,
  repliesKey,
  unpack,
} from "./messages.ts";
import { type Member, Roster } from "./roster.ts";
import { SharedRun } from "./shared-run.ts";

interface Run {
  shared: SharedRun;
  backlog: Backlog;
  /** Beats in a row at which nobody could run its episodes. */
  heldUp: number;
}

/** The most episodes of one batch that can run at once. */
const MOST_AT_ONCE = 2048;
const BLOCK_SECONDS = 5;
/** Each is written to disk before the event loop turns again. */
const REPLIES_AT_ONCE = 16;
const FAREWELL_MS = 1000;

/**
 * Hands episodes to workers. Redis holds nothing that this cannot send again: at each beat it renews its runs, and
 * looks for jobs that left the queue unanswered. After a restart, batches resume from the database.
 */
class QueuePool implements EpisodePool {
  readonly size = MOST_AT_ONCE;
  private readonly id = randomUUID();
  /** One for each batch, even where two have the same key: they take turns, and each may wait as long. */
  private readonly runs = new Map<RunSetup, Run>();
  private readonly queues: [usual: Queue<QueuedEpisode>, contested: Queue<QueuedEpisode>];
  private readonly evaluators: Roster;
  private readonly outage: Outage;
  /** Jobs that may not have reached Redis yet, and so cannot be missed there. */
  private readonly adding = new Set<string>();
  private workers: Member[] = [];
  private timer: NodeJS.Timeout | undefined;
  private beating: Promise<void> | undefined;
  private isClosed = false;
  private jobs = 0;
  private resent = 0;

  constructor(
    private readonly redis: Redis,
    private readonly listener: Redis,
    private readonly limits: Limits,
    private readonly telemetry: Telemetry,
    private readonly build?: string,
  ) {
    this.outage = new Outage(telemetry.log);
    this.evaluators = new Roster(redis, "evaluators");
    const defaultJobOptions = { removeOnComplete: true, removeOnFail: true };
    const open = (name: string): Queue<QueuedEpisode> =>
      new Queue<QueuedEpisode>(name, { connection: redis, prefix: PREFIX, defaultJobOptions }).on(
        "error",
        this.onError,
      );
    this.queues = [open(QUEUE_NAME), open(CONTESTED_QUEUE_NAME)];
    telemetry.watch("benchwright_queue_workers", "Workers that are connected", () => this.workers.length);
    telemetry.watch("benchwright_queue_threads", "Episodes that those can run at once", () =>
      this.workers.reduce((sum, { threads }) => sum + threads, 0),
    );
    telemetry.watch("benchwright_queue_episodes", "Episodes that run or wait for a thread", () =>
      [...this.runs.values()].reduce((sum, { backlog }) => sum + backlog.size, 0),
    );
    telemetry.watch("benchwright_queue_resent", "Episodes that were sent again since the start", () => this.resent);
  }

  async start(): Promise<void> {
    await Promise.all(this.queues.map((queue) => queue.waitUntilReady()));
    await this.beat();
    this.timer = setInterval(() => this.tick(), BEAT_MS);
    void this.listen();
  }

  async run(setup: RunSetup, job: EpisodeJob, signal?: AbortSignal): Promise<EpisodeResult> {
    const run = this.runs.get(setup) ?? this.open(setup);
    const result = await run.backlog.run(job, signal);
    run.heldUp = 0;
    return result;
  }

  describeHoldUp(setup: RunSetup): string | undefined {
    return this.outage.isOn ? "The queue does not work." : this.runs.get(setup)?.backlog.holdUp;
  }

  async close(): Promise<void> {
    this.isClosed = true;
    clearInterval(this.timer);
    const runs = [...this.runs.values()];
    this.runs.clear();
    for (const { backlog } of runs) backlog.fail(new BenchwrightError("shutting-down", "The evaluator is stopping."));
    const farewell = async (): Promise<void> => {
      await this.beating;
      await Promise.allSettled([this.evaluators.leave(this.id), ...runs.map(({ shared }) => shared.withdraw())]);
    };
    await Promise.race([farewell(), delay(FAREWELL_MS, undefined, { ref: false })]);
    await Promise.all(this.queues.map((queue) => queue.close()));
    this.redis.disconnect();
    this.listener.disconnect();
  }

  private readonly onError = (error: unknown): void => {
    if (!this.isClosed) this.outage.begin(error);
  };

  private open(setup: RunSetup): Run {
    const shared = new SharedRun(this.redis, { ...setup, build: this.build });
    const backlog = new Backlog({
      add: (ticket) => this.add(shared.id, setup.account, ticket),
      remove: (jobId) => void Promise.all(this.queues.map((queue) => queue.remove(jobId))).catch(this.onError),
    });
    const run = { shared, backlog, heldUp: 0 };
    this.runs.set(setup, run);
    this.publish(run).catch(this.onError);
    return run;
  }

  private async publish({ shared, backlog }: Run): Promise<void> {
    await shared.publish();
    backlog.staff(this.workers);
  }

  private add(run: string, account: string | undefined, { number, job }: Ticket): string {
    const jobId = `${this.id}-${this.jobs++}`;
    const data = { evaluator: this.id, run, ticket: number, job: { ...job, seed: String(job.seed) } };
    this.adding.add(jobId);
    const isContested = [...this.runs.keys()].some((setup) => setup.account !== account);
    this.queues[isContested ? 1 : 0]
      .add("episode", data, { jobId })
      .catch(this.onError)
      .finally(() => this.adding.delete(jobId));
    return jobId;
  }

  /** It waits for nothing from Redis, so a batch ends even where Redis hangs. */
  private tick(): void {
    const seconds = this.limits.queue_seconds;
    for (const [setup, run] of this.runs) {
      const holdUp = this.describeHoldUp(setup);
      run.heldUp = holdUp ? run.heldUp + 1 : 0;
      if (run.heldUp === 1)
        this.telemetry.log.info({ run: run.shared.id, reason: holdUp }, "a batch waits for a worker");
      if (run.heldUp * BEAT_MS >= seconds * 1000)
        run.backlog.fail(new BenchwrightError("no-worker", `The batch waited ${seconds} s for a worker. ${holdUp}`));
      if (run.backlog.size > 0) continue;
      this.runs.delete(setup);
      run.shared.withdraw().catch(this.onError);
    }
    this.beating ??= this.beat().finally(() => (this.beating = undefined));
  }

  private async beat(): Promise<void> {
    try {
      await this.evaluators.renew({ format: 1, id: this.id, release: RELEASE, threads: 0 });
      await this.countWorkers();
      await Promise.all([...this.runs.values()].map((run) => this.publish(run)));
      await this.lookForLosses();
      this.outage.end();
    } catch (error) {
      this.onError(error);
    }
  }

  private async countWorkers(): Promise<void> {
    const before = this.workers.length;
    this.workers = (await new Roster(this.redis, "workers").list()).filter(({ release }) => release === RELEASE);
    if (this.workers.length !== before) this.telemetry.log.info({ workers: this.workers.length }, "workers changed");
  }

  private async lookForLosses(): Promise<void> {
    const added = [...this.runs.values()].flatMap(({ backlog }) => backlog.jobIds).filter((id) => !this.adding.has(id));
    if (added.length === 0) return;
    // One script reads both lists, so a job on its way between them is not missed.
    const lists = await Promise.all(this.queues.map((queue) => queue.getRanges(["wait", "active"], 0, -1)));
    const present = new Set(lists.flat());
    const gone = added.filter((id) => !present.has(id));
    if (gone.length === 0) return;
    await this.redis.rpush(repliesKey(this.id), pack({ gone } satisfies Reply));
    await this.redis.expire(repliesKey(this.id), KEPT_SECONDS);
  }

  private async listen(): Promise<void> {
    const key = repliesKey(this.id);
    while (!this.isClosed) {
      try {
        const [first, more] = await Promise.all([
          this.listener.blpopBuffer(key, BLOCK_SECONDS),
          this.listener.lpopBuffer(key, REPLIES_AT_ONCE - 1),
        ]);
        for (const bytes of [...(first ? [first[1]] : []), ...(more ?? [])]) this.take(unpack<Reply>(bytes));
      } catch (error) {
        this.onError(error);
        await delay(RECONNECT_MS, undefined, { ref: false });
      }
    }
  }

  private take(reply: Reply): void {
    const runs = [...this.runs.values()];
    if (!("gone" in reply)) {
      runs.find(({ shared }) => shared.id === reply.run)?.backlog.take(reply);
      return;
    }
    const gone = new Set(reply.gone);
    const episodes = runs.reduce((sum, { backlog }) => sum + backlog.resend(gone), 0);
    this.resent += episodes;
    if (episodes > 0) this.telemetry.log.info({ episodes }, "sent again what the queue lost");
  }
}

/** With `build`, only workers of that `SOURCE_DIGEST` play its episodes. */
export async function openQueuePool(
  options: QueueOptions,
  limits: Limits,
  telemetry: Telemetry,
  build?: string,
): Promise<EpisodePool> {
  const address = parseQueueAddress(options);
  const redis = await connect(address);
  // A blocking read needs a connection to itself.
  const listener = await connect(address).catch((error) => {
    redis.disconnect();
    throw error;
  });
  const pool = new QueuePool(redis, listener, limits, telemetry, build);
  await pool.start().catch(async (error) => {
    await pool.close();
    throw error;
  });
  telemetry.log.info({ queue: address.shown, release: RELEASE }, "batches go to workers");
  return pool;
}
