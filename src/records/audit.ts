import { z } from "zod";
import { digestBytes } from "../files/digest.ts";
import { encodeText } from "../files/file-source.ts";
import type { NumberedOutcome } from "../scoring/episode.ts";
import { canonicalJson, type Receipt } from "./receipt.ts";

export const AUDIT_FORMAT = 1;

const loggedEpisodeSchema = z.object({
  scenario: z.int().nonnegative(),
  episode: z.int().nonnegative(),
  steps: z.int().nonnegative(),
  /** Empty where there is no simulated state: an episode that never began, or an adapter's. */
  state_hash: z.string(),
  actions_digest: z.string(),
  /** With what it had measured by then, which can only make its worst worse. */
  fault: z.object({ code: z.string(), metrics: z.record(z.string(), z.number()) }).optional(),
});

/** All that is needed to check a receipt. */
export const auditSchema = z.object({
  format: z.literal(AUDIT_FORMAT),
  kind: z.literal("audit-bundle"),
  /** It has a format of its own, so it is checked apart. */
  receipt: z.custom<Receipt>(),
  seed_key: z.string(),
  /** Files are in base64. Absent for an adapter. */
  benchmark: z.object({ provider: z.string(), entry: z.string(), files: z.record(z.string(), z.string()) }).optional(),
  episodes: z.array(
    loggedEpisodeSchema.extend({ action_checks: z.array(z.string()), actions: z.array(z.array(z.number())) }),
  ),
});

export type LoggedEpisode = z.infer<typeof loggedEpisodeSchema>;
export type Audit = z.infer<typeof auditSchema>;

/** Of little-endian float64 values. −0 counts as 0, since many JSON writers do not keep its sign. */
export function digestActions(actions: ArrayLike<number>): string {
  return digestBytes(new Uint8Array(Float64Array.from(actions, (value) => value + 0).buffer));
}

/** Tells which action was changed. That none was rests on the episode's digest, which is signed. */
export function actionCheck(action: ArrayLike<number>): string {
  return digestActions(action).slice(-8);
}

export function logEpisode(scenario: number, outcome: NumberedOutcome, actionsDigest: string): LoggedEpisode {
  const { episode, steps, state_hash, fault } = outcome;
  const metrics = Object.fromEntries(Object.entries(outcome.metrics).filter(([, value]) => Number.isFinite(value)));
  return {
    scenario,
    episode,
    steps,
    state_hash,
    actions_digest: actionsDigest,
    fault: fault && { code: fault.code, metrics },
  };
}

/** A receipt's `actions_digest`. */
export function digestLog(episodes: readonly LoggedEpisode[]): string {
  const logged = episodes.map((episode) => ({ ...episode, actions: undefined, action_checks: undefined }));
  return digestBytes(encodeText(canonicalJson(logged)));
}
