import { Redis } from "ioredis";
import type { Logger } from "pino";
import { BenchwrightError } from "../../core/error.ts";
import { describeRedisError, type QueueAddress } from "./address.ts";

export const RECONNECT_MS = 500;
/** A host that vanishes closes no connection. This is well above the longest blocking read. */
const SILENCE_MS = 60_000;
/** For a Redis that is started together with this process. */
const START_MS = 5000;

/** What a primary answers once it has become a replica. A script's error has the word in its middle. */
const DEMOTED = /\b(READONLY|UNBLOCKED|MASTERDOWN)\b/;

type ConnectionOptions = QueueAddress["options"] & {
  retryStrategy(): number;
  reconnectOnError(error: Error): boolean;
  socketTimeout: number;
};

export function redisOptions({ options }: QueueAddress): ConnectionOptions {
  return {
    ...options,
    retryStrategy: () => RECONNECT_MS,
    // A failover leaves connections open, and only a new one reaches the new primary.
    reconnectOnError: ({ message }) => DEMOTED.test(message),
    socketTimeout: SILENCE_MS,
  };
}

function firstReady(redis: Redis): Promise<void> {
  return new Promise((resolve, reject) => {
    let latest: unknown = new Error("it did not answer");
    const timer = setTimeout(() => reject(latest), START_MS);
    redis.on("error", (error) => {
      latest = error;
      // A wrong password or database stays wrong.
      if (error.name !== "ReplyError") return;
      clearTimeout(timer);
      reject(error);
    });
    redis.once("ready", () => {
      clearTimeout(timer);
      resolve();
    });
  });
}

/** A connection that comes back by itself, and whose commands fail at once while it is away. */
export async function connect(address: QueueAddress): Promise<Redis> {
  const redis = new Redis({ ...redisOptions(address), enableOfflineQueue: false, maxRetriesPerRequest: 0 });
  try {
    await firstReady(redis);
    return redis;
  } catch (error) {
    redis.disconnect();
    const message = `Cannot use the Redis at ${address.shown}: ${describeRedisError(error)}.`;
    throw new BenchwrightError("queue-unreachable", message);
  }
}

/** Logs the start and the end of an outage, and not each try in between. */
export class Outage {
  isOn = false;

  constructor(private readonly log: Logger) {}

  begin(error: unknown): void {
    if (!this.isOn) this.log.error({ reason: describeRedisError(error) }, "the queue does not work");
    this.isOn = true;
  }

  end(): void {
    if (this.isOn) this.log.info("the queue works again");
    this.isOn = false;
  }
}
