import { own } from "../../core/values.ts";
import type { AdapterEpisode } from "../../env/env-adapter.ts";
import type { Manifest } from "../../manifest/manifest.ts";
import { selectableMetrics } from "../../manifest/metrics.ts";
import { mean } from "../../math/portable.ts";
import type { Measurement } from "../../records/measurement.ts";
import { countFaults, succeeded } from "../../scoring/aggregate.ts";
import {
  countedValue,
  exposedToFailure,
  hasPassableWorst,
  isLowerBetter,
  lacksSafetyWorst,
  worstOf,
} from "../../scoring/counted-value.ts";
import { wilson } from "../../scoring/intervals.ts";
import type { HostedOutcome } from "../hosting/hosted.ts";

/** Two ways to reach one mean differ by less than this. */
const ROUNDING = 1e-12;
/** An adapter may round its means, by this share of the largest value. */
const OWN_ROUNDING = 0.01;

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

type Metrics = Record<string, number>;
type Ask = (episodes: AdapterEpisode[]) => Promise<Record<string, unknown>>;

function isShortestBest(manifest: Manifest): boolean {
  return selectableMetrics(manifest).includes("episode_length") && isLowerBetter(manifest, "episode_length");
}

/** Whether a metric is counted episode by episode, where revision 1 took the adapter's word. */
function countsEachEpisode(manifest: Manifest): boolean {
  return isShortestBest(manifest) || hasPassableWorst(manifest);
}

export function scoringRevision(manifest: Manifest): number {
  return countsEachEpisode(manifest) || lacksSafetyWorst(manifest) ? 2 : 1;
}

/** An unfinished episode may lack the `info` that `metrics` reads. Were that to fail the run, leaving would be free. */
function askLeniently(ask: Ask, outcomes: HostedOutcome[]): Promise<Metrics> {
  return ask(outcomes.map(toEpisode)).then(finite, () => ({}));
}

/** Whether `value` is the mean of what the episodes give alone. Unknown where one of them gives nothing. */
function isMean(name: string, value: number, episodes: HostedOutcome[]): boolean | undefined {
  const values = episodes.map(({ metrics }) => own(metrics, name) ?? Number.NaN);
  if (values.some(Number.isNaN)) return undefined;
  const largest = values.reduce((most, each) => Math.max(most, Math.abs(each)), 0);
  return Math.abs(value - mean(values)) <= OWN_ROUNDING * largest;
}

/** The adapter's own mean, unless some episode counts otherwise than it measured. */
function countedMean(manifest: Manifest, name: string, reported: number, clean: HostedOutcome[]): number {
  if (!isMean(name, reported, clean)) return reported;
  const counted = clean.map((episode) => countedValue(manifest, name, episode));
  return counted.every((value, index) => value === clean[index].metrics[name]) ? reported : mean(counted);
}

/**
 * The adapter aggregates, but need not remember the faults: where there are any, each metric is its value over the
 * `clean` episodes, averaged with its worst for each other one. One that has no worst, or is no mean, is left out.
 */
async function meansOf(
  manifest: Manifest,
  episodes: HostedOutcome[],
  clean: HostedOutcome[],
  ask: Ask,
): Promise<Metrics> {
  const overClean = clean.length > 0 ? finite(await ask(clean.map(toEpisode))) : {};
  const overAll = clean.length < episodes.length ? await askLeniently(ask, episodes) : overClean;

  function withFaults(name: string): number {
    const faulted = episodes.length - clean.length;
    const worst = worstOf(manifest, name) ?? Number.NaN;
    if (clean.length === 0) return worst;
    const value = countedMean(manifest, name, overClean[name], clean);
    if (faulted === 0) return value;
    if (isMean(name, overClean[name], clean) === false) return Number.NaN;
    const bound = (value * clean.length + worst * faulted) / episodes.length;
    const reported = own(overAll, name) ?? bound;
    // Its own word stands where that is harsher, but not where it only passes the worst.
    const gain = isLowerBetter(manifest, name) ? bound - reported : reported - bound;
    return Math.abs(gain) <= ROUNDING || (gain < 0 && !isMean(name, reported, episodes)) ? reported : bound;
  }
  const listed = [...selectableMetrics(manifest), ...Object.keys(manifest.safety_metrics ?? {})];
  const names = clean.length > 0 ? Object.keys(overClean) : [...Object.keys(overAll), ...listed];
  return Object.fromEntries(names.map((name) => [name, withFaults(name)]));
}

/** `metric` is the task's. In it and in the safety metrics, an episode that ended in failure counts as a fault does. */
export async function measureEpisodes(
  declared: Manifest,
  outcomes: HostedOutcome[],
  ask: Ask,
  maxSteps: number,
  metric?: string,
): Promise<Measurement> {
  const episodes: HostedOutcome[] = [];
  const asksAlone = countsEachEpisode(declared);
  for (const outcome of outcomes)
    episodes.push({ ...outcome, metrics: asksAlone ? await askLeniently(ask, [outcome]) : {} });
  const clean = episodes.filter((episode) => !episode.fault);
  // An adapter's length may be in seconds, or have a penalty of its own.
  const isInSteps = clean.length > 0 && clean.every(({ metrics, steps }) => metrics.episode_length === steps);
  const manifest = isInSteps ? { ...declared, early_end: { max_steps: maxSteps, improves: [] } } : declared;
  const metrics = await meansOf(manifest, episodes, clean, ask);

  const standing = clean.filter(({ failure }) => !failure);
  // A length in steps has already counted each failure as max_steps.
  const exposed = exposedToFailure(declared, metric).filter((name) => !(isInSteps && name === "episode_length"));
  if (standing.length < clean.length && exposed.length > 0) {
    const harsher = await meansOf(manifest, episodes, standing, ask);
    for (const name of exposed) metrics[name] = own(harsher, name) ?? Number.NaN;
  }
  return { ...toMeasurement(metrics, episodes.length), faults: countFaults(episodes) };
}
