import type { Manifest } from "../manifest/manifest.ts";
import { mean, sum } from "../math/portable.ts";
import { countedValue, worstOf } from "./counted-value.ts";
import type { EpisodeFault, EpisodeOutcome, SuccessRule } from "./episode.ts";
import { type Interval, stratifiedWilson } from "./intervals.ts";

/** The episodes of one benchmark: a whole run, or one member's part of a suite's. */
export interface EpisodeGroup {
  manifest: Manifest;
  successRule?: SuccessRule;
  outcomes: readonly EpisodeOutcome[];
}

/** What a run measured, with the keys of `run --json`. */
export interface RunMetrics {
  n_episodes: number;
  n_success: number;
  success_rate: number;
  success_rate_ci: Interval;
  /** Absent where the members of a suite differ in it, and for an adapter, which judges by itself. */
  success_rule?: SuccessRule;
  /** As measured, with the worst `episode_reward` for an episode that faulted: `null` where there is none. */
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

export function succeeded(outcome: Pick<EpisodeOutcome, "success" | "fault">): boolean {
  return outcome.success && !outcome.fault;
}

export function countFaults(outcomes: readonly EpisodeOutcome[]): RunMetrics["faults"] {
  const faults: RunMetrics["faults"] = {};
  for (const { fault } of outcomes) if (fault) faults[fault.code] = (faults[fault.code] ?? 0) + 1;
  return faults;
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
      values: collect((outcome, manifest) => countedValue(manifest, name, outcome)),
    }))
    .filter(({ values }) => Number.isFinite(average(values)));

  const successes = collect((outcome) => Number(succeeded(outcome)));
  const reward = average(
    collect((outcome, manifest) =>
      outcome.fault ? (worstOf(manifest, "episode_reward") ?? Number.NaN) : outcome.cumulative_reward,
    ),
  );
  const faults = countFaults(all);
  const rules = new Set(groups.map(({ successRule }) => successRule));
  // A suite's rate is a mean over its members, so it needs that of each.
  const rule = rules.has("none") ? "none" : rules.size === 1 && groups[0].successRule;

  return {
    n_episodes: all.length,
    n_success: sum(successes.flat()),
    success_rate: average(successes),
    success_rate_ci: rateInterval(successes),
    ...(rule && { success_rule: rule }),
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
