import type { AdapterEpisode } from "../../benchmark/env-adapter.ts";
import { own } from "../../document/values.ts";
import type { Manifest } from "../../manifest/manifest.ts";
import { selectableMetrics } from "../../manifest/metrics.ts";
import { aggregate, isLowerBetter, succeeded } from "../../scoring/aggregate.ts";
import { wilson } from "../../scoring/intervals.ts";
import type { Measurement } from "../../scoring/measurement.ts";
import type { HostedOutcome } from "../hosting/hosted.ts";

/** Two ways to reach one mean differ by less than this. */
const ROUNDING = 1e-12;

function finite(metrics: Record<string, unknown>): Record<string, number> {
  return Object.fromEntries(Object.entries(metrics).filter(([, value]) => Number.isFinite(value))) as Record<
    string,
    number
  >;
}

function toEpisode(outcome: HostedOutcome): AdapterEpisode {
  const { cumulative_reward: reward, steps, info = {}, fault } = outcome;
  return { success: succeeded(outcome), reward, steps, info, fault: fault?.code ?? null };
}

/** What an adapter reported of `count` episodes. A value that is not a finite number counts as missing. */
export function toMeasurement(reported: Record<string, unknown>, count: number): Measurement {
  const metrics = finite(reported);
  const rates = Object.entries(metrics).filter(([name, value]) => name.endsWith("_rate") && value >= 0 && value <= 1);
  const intervals = Object.fromEntries(rates.map(([name, value]) => [name, wilson(value * count, count)]));
  return { n_episodes: count, metrics, intervals, faults: {} };
}

/**
 * The adapter aggregates, but need not remember the faults: where there are any, each metric is no better than its
 * value over the other episodes, averaged with its worst for each fault. One without a worst is left out.
 */
export async function measureEpisodes(
  manifest: Manifest,
  outcomes: HostedOutcome[],
  ask: (episodes: AdapterEpisode[]) => Promise<Record<string, unknown>>,
): Promise<Measurement> {
  const faulted = outcomes.filter((outcome) => outcome.fault);
  const clean = outcomes.filter((outcome) => !outcome.fault);
  if (faulted.length === 0) return toMeasurement(await ask(outcomes.map(toEpisode)), outcomes.length);

  // An unfinished episode may lack the `info` that `metrics` reads. Were that to fail the run, leaving would be free.
  const askLeniently = (some: HostedOutcome[]): Promise<Record<string, number>> =>
    ask(some.map(toEpisode)).then(finite, () => ({}));
  const overAll = await askLeniently(outcomes);
  const incurred: HostedOutcome[] = [];
  for (const outcome of faulted) {
    const metrics = outcome.steps > 0 ? await askLeniently([outcome]) : {};
    incurred.push({ ...outcome, metrics: { ...metrics, success_rate: 0, spl: 0 } });
  }
  const { metrics: worsts, faults } = aggregate([{ manifest, outcomes: incurred }]);

  const declared = [...selectableMetrics(manifest), ...Object.keys(manifest.safety_metrics ?? {})];
  const overClean =
    clean.length > 0
      ? finite(await ask(clean.map(toEpisode)))
      : Object.fromEntries([...Object.keys(overAll), ...declared].map((name) => [name, 0]));
  const bounded = Object.entries(overClean).map(([name, value]) => {
    const bound = (value * clean.length + (own(worsts, name) ?? Number.NaN) * faulted.length) / outcomes.length;
    const reported = own(overAll, name) ?? bound;
    const gain = isLowerBetter(manifest, name) ? bound - reported : reported - bound;
    return [name, gain <= ROUNDING ? reported : bound];
  });
  return { ...toMeasurement(Object.fromEntries(bounded), outcomes.length), faults };
}
