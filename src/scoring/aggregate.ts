import { own } from "../document/values.ts";
import type { Manifest } from "../manifest/manifest.ts";
import { directionOf } from "../manifest/metrics.ts";
import { mean, sum } from "../math/portable.ts";
import type { EpisodeFault, EpisodeOutcome } from "./episode.ts";
import { type Interval, stratifiedWilson } from "./intervals.ts";

/** The episodes of one benchmark: a whole run, or one member's part of a suite's. */
export interface EpisodeGroup {
  manifest: Manifest;
  outcomes: readonly EpisodeOutcome[];
}

/** What a run measured, with the keys of `run --json`. */
export interface RunMetrics {
  n_episodes: number;
  n_success: number;
  success_rate: number;
  success_rate_ci: Interval;
  /** `null` where an episode faulted and `episode_reward` has no worst value. */
  avg_reward: number | null;
  /** Of the steps that were taken, whatever ended the episode. */
  avg_steps: number;
  /** Only those that every episode has a value for. */
  metrics: Record<string, number>;
  /** For each of `metrics` that is a rate. */
  intervals: Record<string, Interval>;
  n_faults: number;
  faults: Partial<Record<EpisodeFault["code"], number>>;
}

const RATES_OF_SUCCESS = ["success_rate", "spl"];

export function succeeded(outcome: Pick<EpisodeOutcome, "success" | "fault">): boolean {
  return outcome.success && !outcome.fault;
}

export function isLowerBetter(manifest: Manifest, name: string): boolean {
  return own(manifest.safety_metrics ?? {}, name) !== undefined || directionOf(manifest, name) === "lower";
}

/**
 * A faulted episode takes the worst of what is declared for the metric and what it had measured, so leaving never
 * pays. A safety limit alone would not do: it bounds a run's mean, and one collision counts for more.
 */
function countedValue(manifest: Manifest, name: string, outcome: EpisodeOutcome, measured = Number.NaN): number {
  if (!outcome.fault) return measured;
  const isLower = isLowerBetter(manifest, name);
  if (RATES_OF_SUCCESS.includes(name)) return Number(isLower);
  // A limit of 0 is the best value there is, so it cannot stand for the worst.
  const limit = own(manifest.safety_metrics ?? {}, name)?.limit || undefined;
  const declared = [limit, own(manifest.metric_menu ?? {}, name)?.worst].filter((value) => value !== undefined);
  if (declared.length === 0) return Number.NaN;
  return (isLower ? Math.max : Math.min)(...[...declared, measured].filter(Number.isFinite));
}

function isRate(name: string, values: readonly number[][]): boolean {
  return name.endsWith("_rate") && values.every((group) => group.every((value) => value >= 0 && value <= 1));
}

function rateInterval(values: readonly number[][]): Interval {
  return stratifiedWilson(values.map((group) => ({ k: sum(group), n: group.length })));
}

/** The metrics of a run. Those of several groups are the means over the groups, with stratified intervals. */
export function aggregate(groups: readonly EpisodeGroup[]): RunMetrics {
  if (groups.length === 0 || groups.some((group) => group.outcomes.length === 0))
    throw new RangeError("A run without episodes has no metrics.");
  const all = groups.flatMap((group) => group.outcomes);
  const collect = (read: (outcome: EpisodeOutcome, manifest: Manifest) => number): number[][] =>
    groups.map(({ manifest, outcomes }) => outcomes.map((outcome) => read(outcome, manifest)));
  const average = (values: readonly number[][]): number => mean(values.map(mean));

  const names = new Set([
    ...all.flatMap((outcome) => Object.keys(outcome.metrics)),
    ...groups.flatMap(({ manifest }) => Object.keys({ ...manifest.metric_menu, ...manifest.safety_metrics })),
  ]);
  const measured = [...names]
    .map((name) => ({
      name,
      values: collect((outcome, manifest) => countedValue(manifest, name, outcome, own(outcome.metrics, name))),
    }))
    .filter(({ values }) => Number.isFinite(average(values)));

  const successes = collect((outcome) => Number(succeeded(outcome)));
  const reward = average(
    collect((outcome, manifest) => countedValue(manifest, "episode_reward", outcome, outcome.cumulative_reward)),
  );
  const faults: RunMetrics["faults"] = {};
  for (const { fault } of all) if (fault) faults[fault.code] = (faults[fault.code] ?? 0) + 1;

  return {
    n_episodes: all.length,
    n_success: sum(successes.flat()),
    success_rate: average(successes),
    success_rate_ci: rateInterval(successes),
    avg_reward: Number.isFinite(reward) ? reward : null,
    avg_steps: average(collect((outcome) => outcome.steps)),
    metrics: Object.fromEntries(measured.map(({ name, values }) => [name, average(values)])),
    intervals: Object.fromEntries(
      measured
        .filter(({ name, values }) => isRate(name, values))
        .map(({ name, values }) => [name, rateInterval(values)]),
    ),
    n_faults: sum(Object.values(faults)),
    faults,
  };
}
