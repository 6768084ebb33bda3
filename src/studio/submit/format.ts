import type { Interval } from "../../wire/gen/ale/v1/ale_env_pb.ts";

/** Three decimals, or three significant digits where those would show a small number as zero. */
export function formatNumber(value: number | undefined): string {
  if (value === undefined) return "–";
  return value !== 0 && Math.abs(value) < 0.001 ? value.toExponential(2) : value.toFixed(3);
}

export function formatInterval(interval: Interval | undefined): string {
  return interval ? `${formatNumber(interval.low)} to ${formatNumber(interval.high)}` : "";
}

export function formatTime(time: string): string {
  return new Date(time).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });
}
