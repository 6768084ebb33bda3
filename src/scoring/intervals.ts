import { clamp, mean, square, sum } from "../math/portable.ts";

export type Interval = [low: number, high: number];

export function span([low, high]: Interval, format: (value: number) => string): string {
  return `${format(low)} to ${format(high)}`;
}

/** The level of a test. */
export const SIGNIFICANT = 0.05;

/** The normal quantile for a two-sided 95% interval. */
export const Z = 1.959963984540054;

/** The 95% Wilson interval for `k` successes in `n` trials. */
export function wilson(k: number, n: number): Interval {
  const center = (k + square(Z) / 2) / (n + square(Z));
  const halfWidth = (Z * Math.sqrt((k * (n - k)) / n + square(Z) / 4)) / (n + square(Z));
  // Rounding must not put 0/n or n/n outside its own interval.
  return [k === 0 ? 0 : clamp(center - halfWidth, 0, 1), k === n ? 1 : clamp(center + halfWidth, 0, 1)];
}

/**
 * A 95% interval for the mean of several rates: Wilson's, at the sample size that the variance within the strata is
 * worth. Each rate is first drawn a little towards a half, or strata at 0% and 100% would claim certainty, as they do
 * in a bootstrap. It is never wider than the pooled interval, and for one stratum it is that interval.
 */
export function stratifiedWilson(strata: readonly { k: number; n: number }[]): Interval {
  const added = square(Z) / strata.length;
  const rates = strata.map(({ k, n }) => (k + added / 2) / (n + added));
  const variance = sum(rates.map((rate, i) => (rate * (1 - rate)) / (strata[i].n - 1))) / square(strata.length);
  const pooledSize = square(strata.length) / sum(strata.map(({ n }) => 1 / n));
  const size = Math.max(pooledSize, (mean(rates) * (1 - mean(rates))) / variance);
  return wilson(mean(strata.map(({ k, n }) => k / n)) * size, size);
}
