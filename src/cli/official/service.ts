// What `serve` and `worker` share.
import { once } from "node:events";
import { destination } from "pino";
import type { QueueOptions } from "../../evaluator/queue/address.ts";
import type { LogOptions } from "../../evaluator/telemetry.ts";

/** Threads and child processes inherit the environment, and have no use for a secret. */
export function takeSecret(name: string): string | undefined {
  const secret = process.env[name]?.trim();
  delete process.env[name];
  return secret;
}

export function queueAt(url: string): QueueOptions {
  return { url, password: takeSecret("BENCHWRIGHT_QUEUE_PASSWORD") };
}

export function logToStandardError(level: string): LogOptions {
  return { to: destination({ fd: process.stderr.fd, sync: true }), level };
}

/** Waits for a signal to stop, or for one of `others`. A second signal ends the process at once. */
export async function untilStopped(...others: Promise<unknown>[]): Promise<void> {
  const stopped = new AbortController();
  const signals = ["SIGINT", "SIGTERM"].map((name) => once(process, name, { signal: stopped.signal }));
  await Promise.race([...signals, ...others]).finally(() => stopped.abort());
}
