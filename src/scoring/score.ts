import { own } from "../core/values.ts";
import type { Direction, Manifest } from "../manifest/manifest.ts";
import { clamp } from "../math/portable.ts";

/** How a task's metrics become its score, as a receipt records it. */
export interface ScoringRule {
  metric_name: string;
  metric_direction: Direction;
  safety_limits: Record<string, number>;
}

export interface Score {
  safety_factors: Record<string, number>;
  /** Absent without a target, or where the run does not report the task's metric. */
  score?: number;
}

function safetyFactor(value: number | undefined, limit: number): number {
  if (value === undefined || !Number.isFinite(value)) return 0;
  return limit === 0 ? Number(value === 0) : clamp(1 - value / limit, 0, 1);
}

export function safetyLimits(manifest: Manifest): Record<string, number> {
  return Object.fromEntries(Object.entries(manifest.safety_metrics ?? {}).map(([name, { limit }]) => [name, limit]));
}

export function safetyFactors(limits: Record<string, number>, metrics: Record<string, number>): Record<string, number> {
  return Object.fromEntries(
    Object.entries(limits).map(([name, limit]) => [name, safetyFactor(own(metrics, name), limit)]),
  );
}

export function scoreMetrics(
  rule: ScoringRule,
  { target, baseline = 0 }: { target?: number; baseline?: number },
  metrics: Record<string, number>,
): Score {
  const safety_factors = safetyFactors(rule.safety_limits, metrics);
  const value = own(metrics, rule.metric_name);
  if (target === undefined || value === undefined || !Number.isFinite(value)) return { safety_factors };

  const attained =
    rule.metric_direction === "higher"
      ? clamp((value - baseline) / (target - baseline), 0, 1)
      : target / Math.max(value, target);
  // In a fixed order, so that a receipt whose keys were reordered gives the same last digit.
  const factors = Object.values(safety_factors).sort((a, b) => a - b);
  return { safety_factors, score: factors.reduce((product, factor) => product * factor, attained) };
}
