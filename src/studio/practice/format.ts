import type { Interval } from "../../scoring/intervals.ts";

export function percent(share: number): string {
  return `${Number((100 * share).toFixed(1))}%`;
}

export function interval([low, high]: Interval, format: (value: number) => string): string {
  return `${format(low)} to ${format(high)}`;
}
