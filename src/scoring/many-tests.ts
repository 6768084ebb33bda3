// What a table of paired comparisons needs beyond those of one pair.
import { atan2, cos, mean, sin, square, sum } from "../math/portable.ts";
import { SIGNIFICANT } from "./intervals.ts";

/** The normal quantile for a power of 80%. */
const Z_POWER = 0.8416212335729143;
/** So many degrees of freedom make Student's distribution the normal one, for counting episodes. */
const MANY_DEGREES = 2000;

/** P(|T| > t) for Student's distribution, by the finite series of Abramowitz and Stegun, 26.7.3 and 26.7.4. */
export function studentTail(t: number, degrees: number): number {
  const angle = atan2(Math.abs(t), Math.sqrt(degrees));
  const isOdd = degrees % 2 === 1;
  const ratio = square(cos(angle));
  let term = isOdd ? cos(angle) : 1;
  let series = 0;
  for (let power = Number(isOdd); power <= degrees - 2; power += 2) {
    series += term;
    term *= (ratio * (power + 1)) / (power + 2);
  }
  return Math.max(0, 1 - (isOdd ? (2 / Math.PI) * (angle + sin(angle) * series) : sin(angle) * series));
}

function variance(values: readonly number[]): number {
  const centre = mean(values);
  return sum(values.map((value) => square(value - centre))) / (values.length - 1);
}

/** The two-sided p-value of the paired t-test. Differences that are all alike get that of the sign test. */
export function pairedTTest(differences: readonly number[]): number {
  const [first] = differences;
  if (differences.every((difference) => difference === first))
    return first === 0 ? 1 : differences.reduce((p) => p / 2, 2);
  return studentTail(mean(differences) / Math.sqrt(variance(differences) / differences.length), differences.length - 1);
}

/** Holm's adjusted p-values, in the order given. Those below a level hold the chance of any false finding to that level. */
export function holm(pValues: readonly number[], tests = pValues.length): number[] {
  const adjusted = [...pValues];
  let highest = 0;
  for (const [rank, index] of [...pValues.keys()].sort((a, b) => pValues[a] - pValues[b]).entries()) {
    highest = Math.max(highest, Math.min(1, (tests - rank) * pValues[index]));
    adjusted[index] = highest;
  }
  return adjusted;
}

/** The z that a two-sided test among so many must pass, by Bonferroni's rule. */
export function criticalZ(tests: number): number {
  let [low, high] = [0, 10];
  for (let i = 0; i < 30; i++) {
    const middle = (low + high) / 2;
    if (studentTail(middle, MANY_DEGREES) > SIGNIFICANT / tests) low = middle;
    else high = middle;
  }
  return high;
}

/**
 * The pairs with which a test at `z` finds a difference as large as this one four times in five: Connor's formula, with
 * a term for the steps of an exact test. Nothing where there is no difference.
 */
export function pairsNeeded(differences: readonly number[], z: number, isBinary: boolean): number | undefined {
  const effect = Math.abs(mean(differences));
  if (effect === 0) return undefined;
  const spread = mean(differences.map(square));
  const deviation = Math.sqrt(Math.max(0, spread - square(effect)));
  const pairs = square((z * Math.sqrt(spread) + Z_POWER * deviation) / effect);
  return Math.ceil(pairs + (isBinary ? 2 / effect : 0));
}
