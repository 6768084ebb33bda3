// What evaluators and workers say to each other. Only those of one release ever exchange it.

import { decode, encode } from "@msgpack/msgpack";
import { version } from "../../../package.json";
import { fromBytes, toBytes } from "../../core/array.ts";
import type { ErrorReport } from "../../core/error.ts";
import { LATEST_REVISION } from "../../env/benchmark.ts";
import { ENGINE } from "../../physics/engine/engine-version.ts";
import type { EpisodeJob, EpisodeResult } from "../../runs/episode-job.ts";

export const RELEASE = `benchwright@${version}+rules.${LATEST_REVISION}+${ENGINE}`;
export const PREFIX = "benchwright";
/** Each release has its own, so no worker can take an episode that was meant for another. */
export const QUEUE_NAME = `episodes-${RELEASE}`;
/**
 * For the episodes that are sent while several accounts have batches. A worker takes these however busy it is, and shares
 * its cores among what it has by the time used. From the first queue it takes only what it has threads for.
 */
export const CONTESTED_QUEUE_NAME = `contested-${RELEASE}`;
/** How often each process renews what it keeps in Redis. */
export const BEAT_MS = 1000;
/** After which Redis drops the runs, files and replies of an evaluator that was killed. */
export const KEPT_SECONDS = 60;

export function repliesKey(evaluator: string): string {
  return `${PREFIX}:replies:${evaluator}`;
}

/** A BullMQ job's data, which is kept as JSON. */
export interface QueuedEpisode {
  evaluator: string;
  run: string;
  /** The same each time that this episode is sent. */
  ticket: number;
  job: Omit<EpisodeJob, "seed"> & { seed: string };
}

export type Answer =
  | (Pick<EpisodeResult, "outcome" | "cause" | "heldAtReset"> & { actions?: Uint8Array })
  | { error: ErrorReport }
  /** Why this worker cannot run the benchmark, though another may. */
  | { declined: string };

export type Reply =
  | ({ run: string; ticket: number; jobId: string; worker: string } & Answer)
  /** The evaluator's note to itself that these jobs have left the queue. Any reply to them is ahead of it in the list. */
  | { gone: string[] };

/** Every number stays the same double, where JSON would change NaN, the infinities and -0. */
export function pack(value: unknown): Buffer {
  const bytes = encode(value, { ignoreUndefined: true, forceIntegerToFloat: true });
  return Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);
}

export function unpack<T>(bytes: Uint8Array): T {
  return decode(bytes) as T;
}

export function toAnswer({ outcome, cause, heldAtReset, trace }: EpisodeResult): Answer {
  return { outcome, cause, heldAtReset, actions: trace && toBytes("float64", trace.actions) };
}

export function toResult({
  outcome,
  cause,
  heldAtReset,
  actions,
}: Extract<Answer, { outcome: unknown }>): EpisodeResult {
  return { outcome, cause, heldAtReset, trace: actions && { actions: fromBytes("float64", actions) as Float64Array } };
}
