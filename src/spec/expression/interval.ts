// Bounds on every element of a value, whatever the scene. A term's signs come from them, so they may be loose but never
// too tight. Rounding keeps the order of numbers, so the ends may be computed as the values are.

export type Interval = readonly [low: number, high: number];

export const ANY: Interval = [-Infinity, Infinity];
export const NOT_NEGATIVE: Interval = [0, Infinity];
export const ZERO_TO_ONE: Interval = [0, 1];

export function spanning(numbers: readonly number[]): Interval {
  return [numbers.reduce((a, b) => Math.min(a, b)), numbers.reduce((a, b) => Math.max(a, b))];
}

export function hull(intervals: readonly Interval[]): Interval {
  return spanning(intervals.flat());
}

export function negated([low, high]: Interval): Interval {
  return [-high, -low];
}

/** Of an operation that only rises or only falls with each operand. 0 × ∞ and the like add nothing to the other corners. */
export function corners(a: Interval, b: Interval, operation: (a: number, b: number) => number): Interval {
  return spanning(a.flatMap((first) => b.map((second) => operation(first, second) || 0)));
}

export function quotient(a: Interval, b: Interval): Interval {
  if (b[0] >= 0) return corners(a, [Math.abs(b[0]), Math.abs(b[1])], (over, under) => over / under);
  return b[1] <= 0 ? negated(quotient(a, negated(b))) : ANY;
}

/** Of what has the sign of its argument, and a size of at most `most`. */
export function sameSign([low, high]: Interval, most = Infinity): Interval {
  return [low >= 0 ? 0 : -most, high <= 0 ? 0 : most];
}
