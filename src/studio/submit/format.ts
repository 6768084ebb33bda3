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

/** A built-in policy's name, or enough of a digest to tell it from others. */
export function shortenPolicy(digest: string): string {
  return digest.split(":")[1] ?? digest.slice(0, 8);
}
