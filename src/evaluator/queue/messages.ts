// What evaluators and workers say to each other. Only those of one release ever exchange it.
import { decode, encode } from "@msgpack/msgpack";
import { version } from "../../../package.json";
import type { ErrorReport } from "../../document/error.ts";
import { ENGINE } from "../../physics/engine-version.ts";
import type { EpisodeJob, EpisodeResult } from "../../rollout/episode-job.ts";
import type { EpisodeOutcome } from "../../scoring/episode.ts";

export const RELEASE = `benchwright@${version}+${ENGINE}`;
export const PREFIX = "benchwright";
/** Each release has its own, so no worker can take an episode that was meant for another. */
export const QUEUE_NAME = `episodes-${RELEASE}`;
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
  | { outcome: EpisodeOutcome; actions?: Uint8Array }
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

export function toAnswer({ outcome, trace }: EpisodeResult): Answer {
  const actions = trace && new Uint8Array(trace.actions.buffer, trace.actions.byteOffset, trace.actions.byteLength);
  return { outcome, actions };
}

export function toResult({ outcome, actions }: Extract<Answer, { outcome: unknown }>): EpisodeResult {
  // The copy starts at a multiple of eight bytes, which a view into the reply need not.
  return actions ? { outcome, trace: { actions: new Float64Array(new Uint8Array(actions).buffer) } } : { outcome };
}
