// Statistics of two policies on the same starts. `onlyA` and `onlyB` count the pairs in which just that one succeeded.
import { exp, ln, mean, square } from "../math/portable.ts";
import { createRng } from "../math/rng.ts";
import { type Interval, Z } from "./intervals.ts";

const RESAMPLES = 4000;
const BISECTIONS = 60;

/** The two-sided p-value of the exact McNemar test. */
export function mcNemar(onlyA: number, onlyB: number): number {
  const discordant = onlyA + onlyB;
  // In logarithms, since 2^−n is zero past n = 1074.
  let logTerm = -discordant * Math.LN2;
  let tail = 0;
  for (let k = 0; k <= Math.min(onlyA, onlyB); k++) {
    tail += exp(logTerm);
    logTerm += ln((discordant - k) / (k + 1));
  }
  return Math.min(1, 2 * tail);
}

/** Tango's 95% score interval for B's rate less A's, from `n` pairs. */
export function pairedRateInterval(onlyA: number, onlyB: number, n: number): Interval {
  function rejects(difference: number): boolean {
    const linear = (2 * n - onlyB + onlyA) * difference - onlyA - onlyB;
    const discriminant = square(linear) + 8 * n * onlyA * difference * (1 - difference);
    const likeliestOnlyA = (Math.sqrt(Math.max(0, discriminant)) - linear) / (4 * n);
    const variance = n * (2 * likeliestOnlyA + difference * (1 - difference));
    return square(onlyB - onlyA - n * difference) > square(Z) * variance;
  }
  function boundTowards(limit: number): number {
    let [inside, outside] = [(onlyB - onlyA) / n, limit];
    for (let i = 0; i < BISECTIONS; i++) {
      const middle = (inside + outside) / 2;
      if (rejects(middle)) outside = middle;
      else inside = middle;
    }
    return inside;
  }
  return [boundTowards(-1), boundTowards(1)];
}

/** Marsaglia's xorshift: resampling needs many cheap numbers, and no secrecy. */
function indexDrawer(): (count: number) => number {
  let state = 1 + createRng(0, "bootstrap").integer(0x7fffffff);
  return (count) => {
    state ^= state << 13;
    state ^= state >>> 17;
    state ^= state << 5;
    return Math.floor(((state >>> 0) / 0x100000000) * count);
  };
}

/**
 * A 95% percentile bootstrap interval for the mean over strata of their mean differences; the same every time.
 * Each stratum draws one fewer than it has, which undoes the narrowing that small strata otherwise bring.
 */
export function bootstrapInterval(strata: readonly (readonly number[])[]): Interval | null {
  if (strata.some((differences) => differences.length < 2)) return null;
  const draw = indexDrawer();
  function resampledMean(differences: readonly number[]): number {
    let total = 0;
    for (let i = 1; i < differences.length; i++) total += differences[draw(differences.length)];
    return total / (differences.length - 1);
  }
  const means = Float64Array.from({ length: RESAMPLES }, () => mean(strata.map(resampledMean))).sort();
  return [means[RESAMPLES * 0.025], means[RESAMPLES * 0.975 - 1]];
}
