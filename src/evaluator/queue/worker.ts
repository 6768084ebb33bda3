import { randomUUID } from "node:crypto";
import { setTimeout as delay } from "node:timers/promises";
import { type Job, Worker } from "bullmq";
import type { Redis } from "ioredis";
import type { Logger } from "pino";
import { BenchwrightError, toErrorReport } from "../../core/error.ts";
import type { EpisodePool } from "../../runs/pools/pool.ts";
import { describeRedisError, parseQueueAddress, type QueueAddress, type QueueOptions } from "./address.ts";
import { connect, Outage, RECONNECT_MS, redisOptions } from "./connection.ts";
import {
  type Answer,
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
} from "./messages.ts";
import { OpenRuns } from "./open-runs.ts";
import { Roster } from "./roster.ts";

export interface RunningWorker {
  /** The queue's address, without its credentials. */
  queue: string;
  /** Rejects once it cannot go on. */
  failure: Promise<never>;
  /** Gives its episodes a few seconds to finish, and leaves the rest to other workers. */
  close(): Promise<void>;
}

/** Episodes run in other processes, so nothing here keeps a lock from being renewed. One that lapses only costs a second run. */
const LOCK_MS = 8000;
const STALL_CHECK_MS = 1000;
/** An episode that so many workers died with may be what ends them. */
const MOST_LOST_WORKERS = 10;
/** An idle worker is the first to get a job, so one that declined must leave the others time to take it. */
const DECLINE_PAUSE_MS = 100;
/** A submitter has at most 8 for each thread in the queue, so this makes room for those of 32. */
const CONTESTED_PER_THREAD = 256;
const DRAIN_MS = 5000;

async function checkRelease(redis: Redis): Promise<void> {
  const releases = (await new Roster(redis, "evaluators").list()).map(({ release }) => release);
  if (releases.length === 0 || releases.includes(RELEASE)) return;
  const message = `The evaluator runs ${releases[0]}, and this worker ${RELEASE}. Their results could differ: install the same release on both.`;
  throw new BenchwrightError("version-mismatch", message);
}

function consume(
  address: QueueAddress,
  queue: string,
  name: string,
  concurrency: number,
  work: (job: Job<QueuedEpisode>) => Promise<void>,
): Worker {
  return new Worker(queue, work, {
    connection: { ...redisOptions(address), maxRetriesPerRequest: null },
    prefix: PREFIX,
    name,
    concurrency,
    lockDuration: LOCK_MS,
    stalledInterval: STALL_CHECK_MS,
    // BullMQ would fail the job without a word to its evaluator.
    maxStalledCount: Number.MAX_SAFE_INTEGER,
    runRetryDelay: RECONNECT_MS,
    autorun: false,
  });
}

/** Plays episodes on `pool` for the evaluators of a queue. The pool stays its caller's to close. */
export async function startWorker(options: QueueOptions, pool: EpisodePool, log: Logger): Promise<RunningWorker> {
  const address = parseQueueAddress(options);
  const redis = await connect(address);
  const id = randomUUID();
  const workers = new Roster(redis, "workers");
  const runs = new OpenRuns(redis, pool, log);
  const outage = new Outage(log);
  const closing = new AbortController();

  async function beat(): Promise<void> {
    try {
      await checkRelease(redis);
      if (closing.signal.aborted) return;
      await workers.renew({ format: 1, id, release: RELEASE, threads: pool.size });
      await runs.dropUnwanted();
      outage.end();
    } catch (error) {
      if (error instanceof BenchwrightError) throw error;
      if (!closing.signal.aborted) outage.begin(error);
    }
  }

  async function keepBeating(): Promise<never> {
    for (;;) await delay(BEAT_MS, undefined, { signal: closing.signal }).then(beat);
  }

  async function answer({ data, stalledCounter }: Job<QueuedEpisode>): Promise<Answer | undefined> {
    if (stalledCounter > 0) log.info({ run: data.run }, "taking over an episode of a lost worker");
    if (stalledCounter < MOST_LOST_WORKERS) return runs.play(data);
    const message = `${MOST_LOST_WORKERS} workers were lost with the same episode.`;
    return { error: toErrorReport(new BenchwrightError("worker-lost", message)) };
  }

  /** A job that ends without a reply is sent again by its evaluator. */
  async function work(job: Job<QueuedEpisode>): Promise<void> {
    const { evaluator, run, ticket } = job.data;
    try {
      const given = await answer(job);
      if (!given) return;
      const reply: Reply = { run, ticket, jobId: String(job.id), worker: id, ...given };
      const key = repliesKey(evaluator);
      await Promise.all([redis.rpush(key, pack(reply)), redis.expire(key, KEPT_SECONDS)]);
      if ("declined" in given) await delay(DECLINE_PAUSE_MS);
      else log.debug({ run, scenario: job.data.job.scenario, episode: job.data.job.episode }, "episode");
    } catch (error) {
      log.error({ run, reason: describeRedisError(error) }, "an episode was left to be sent again");
    }
  }

  await beat().catch((error) => {
    redis.disconnect();
    throw error;
  });
  const consumers = [
    consume(address, QUEUE_NAME, id, pool.size, work),
    consume(address, CONTESTED_QUEUE_NAME, id, CONTESTED_PER_THREAD * pool.size, work),
  ];
  for (const consumer of consumers)
    consumer.on("error", (error) => log.debug({ reason: describeRedisError(error) }, "queue error"));
  const consuming = Promise.race(consumers.map((consumer) => consumer.run())).then(
    () => Promise.reject(new BenchwrightError("queue-unreachable", "The queue was closed.")),
    (error) => Promise.reject(new BenchwrightError("queue-unreachable", `${describeRedisError(error)}.`)),
  );
  const failure = Promise.race([keepBeating(), consuming]);
  // Closing rejects it too, when nobody listens any more.
  failure.catch(() => {});
  log.info({ worker: id, queue: address.shown, release: RELEASE, threads: pool.size }, "working");

  async function close(): Promise<void> {
    closing.abort();
    // Neither ends while Redis is away.
    const closed = Promise.allSettled([workers.leave(id), ...consumers.map((consumer) => consumer.close())]);
    await Promise.race([closed, delay(DRAIN_MS, undefined, { ref: false })]);
    runs.dropAll();
    await Promise.race([closed, delay(BEAT_MS, undefined, { ref: false })]);
    redis.disconnect();
    log.info("stopped");
  }
  return { queue: address.shown, failure, close };
}
