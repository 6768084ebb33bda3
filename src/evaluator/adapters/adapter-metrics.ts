import type { AdapterEpisode } from "../../benchmark/env-adapter.ts";
import { own } from "../../document/values.ts";
import type { Manifest } from "../../manifest/manifest.ts";
import { directionOf } from "../../manifest/metrics.ts";
import { aggregate, succeeded } from "../../scoring/aggregate.ts";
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

  const overAll = finite(await ask(outcomes.map(toEpisode)));
  const overClean = clean.length > 0 ? finite(await ask(clean.map(toEpisode))) : overAll;
  const { metrics: worsts, faults } = aggregate([
    { manifest, outcomes: faulted.map((outcome) => ({ ...outcome, metrics: { success_rate: 0, spl: 0 } })) },
  ]);
  const bounded = Object.entries(overClean).map(([name, value]) => {
    const bound = (value * clean.length + (own(worsts, name) ?? Number.NaN) * faulted.length) / outcomes.length;
    const reported = own(overAll, name) ?? bound;
    const lowerIsBetter = own(manifest.safety_metrics ?? {}, name) || directionOf(manifest, name) === "lower";
    const gain = lowerIsBetter ? bound - reported : reported - bound;
    return [name, gain <= ROUNDING ? reported : bound];
  });
  return { ...toMeasurement(Object.fromEntries(bounded), outcomes.length), faults };
}
