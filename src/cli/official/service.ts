// What `serve` and `worker` share.
import { once } from "node:events";
import { destination } from "pino";
import type { QueueOptions } from "../../evaluator/queue/address.ts";
import type { LogOptions } from "../../evaluator/telemetry.ts";

const UNWRITTEN_LOG_BYTES = 1024 * 1024;

/** Threads and child processes inherit the environment, and have no use for a secret. */
export function takeSecret(name: string): string | undefined {
  const secret = process.env[name]?.trim();
  delete process.env[name];
  return secret;
}

export function queueAt(url: string): QueueOptions {
  return { url, password: takeSecret("BENCHWRIGHT_QUEUE_PASSWORD") };
}

/** A log on a full disk must not end the process. Its lines wait for space, and those past the limit are dropped. */
export function logToStandardError(level: string): LogOptions {
  const to = destination({ fd: process.stderr.fd, sync: true, maxLength: UNWRITTEN_LOG_BYTES });
  // Only a write that fits makes it try the waiting lines again.
  to.on("error", () => {}).on("drop", () => to.write(""));
  return { to, level };
}

/** Waits for a signal to stop, or for one of `others`. A second signal ends the process at once. */
export async function untilStopped(...others: Promise<unknown>[]): Promise<void> {
  const stopped = new AbortController();
  const signals = ["SIGINT", "SIGTERM"].map((name) => once(process, name, { signal: stopped.signal }));
  await Promise.race([...signals, ...others]).finally(() => stopped.abort());
}
