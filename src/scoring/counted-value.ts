// What an episode counts as in a run's mean. Ending one early must never pay: by a fault, by leaving, or by failing.
import { own } from "../core/values.ts";
import type { Manifest } from "../manifest/manifest.ts";
import { directionOf, RATES_OF_SUCCESS } from "../manifest/metrics.ts";
import { clamp } from "../math/portable.ts";
import type { EpisodeOutcome } from "./episode.ts";

export function isLowerBetter(manifest: Manifest, name: string): boolean {
  return own(manifest.safety_metrics ?? {}, name) !== undefined || directionOf(manifest, name) === "lower";
}

/** No episode counts as worse than this, and one that faults counts as just this. */
export function worstOf(manifest: Manifest, name: string): number | undefined {
  const { direction, worst } = own(manifest.metric_menu ?? {}, name) ?? {};
  const limit = own(manifest.safety_metrics ?? {}, name)?.limit;
  const isLower = isLowerBetter(manifest, name);
  // Where the score wants it high and the safety factor low, no value is the worst.
  if (isLower && direction === "higher") return undefined;
  if (RATES_OF_SUCCESS.includes(name)) return Number(isLower);
  const longest = name === "episode_length" && isLower ? manifest.early_end?.max_steps : undefined;
  const known = longest === undefined ? worst : Math.max(longest, worst ?? 0);
  if (known === undefined || limit === undefined) return known;
  // A limit bounds a run's mean. Were no episode to count as more than that, no run could pass it.
  const isTrueBound = name === "episode_length" || (known === 1 && limit === 1);
  return known > limit || isTrueBound ? Math.max(known, limit) : undefined;
}

/** What enters a task's score and failing sooner could improve, where nothing is known of how it is computed. */
export function exposedToFailure(manifest: Manifest, metric = manifest.metric_name): string[] {
  const scored = new Set([...(metric === undefined ? [] : [metric]), ...Object.keys(manifest.safety_metrics ?? {})]);
  const onlyFalls = [...RATES_OF_SUCCESS, "episode_length"];
  return [...scored].filter((name) => isLowerBetter(manifest, name) || !onlyFalls.includes(name));
}

/** NaN where it is unknown. */
export function countedValue(manifest: Manifest, name: string, outcome: EpisodeOutcome): number {
  const { early_end, safety_metrics = {} } = manifest;
  const worst = worstOf(manifest, name);
  if (outcome.fault || (outcome.failure && early_end?.improves.includes(name))) return worst ?? Number.NaN;

  const isLower = isLowerBetter(manifest, name);
  const missedGoal = outcome.failure || !outcome.success;
  if (name === "episode_length" && isLower && missedGoal && early_end) return early_end.max_steps;

  const measured = own(outcome.metrics, name) ?? Number.NaN;
  if (worst === undefined || RATES_OF_SUCCESS.includes(name)) return measured;
  // Were an episode to count as worse than the worst, leaving it would pay.
  if (!isLower) return Math.max(measured, worst);
  // Under a limit of 0, a value below it must not cancel a fault.
  return clamp(measured, own(safety_metrics, name)?.limit === 0 ? 0 : -Infinity, worst);
}

/** In revision 1, a fault counted as the limit of such a metric. */
export function lacksSafetyWorst(manifest: Manifest): boolean {
  return Object.entries(manifest.safety_metrics ?? {}).some(
    ([name, { limit }]) => limit > 0 && worstOf(manifest, name) === undefined,
  );
}

/** In revision 1, an episode could count as worse than a declared worst. */
export function hasPassableWorst({ metric_menu = {} }: Manifest, isDeclared = (_: string): boolean => true): boolean {
  return Object.entries(metric_menu).some(
    ([name, { worst }]) => worst !== undefined && !RATES_OF_SUCCESS.includes(name) && isDeclared(name),
  );
}
