import type { Path } from "../core/diagnostic.ts";
import { closest } from "../core/suggest.ts";
import { own, quote } from "../core/values.ts";
import type { Checker } from "./checker.ts";
import { isFiniteNumber } from "./field-values.ts";
import { DIRECTIONS, MENU_METRIC_KEYS, SAFETY_METRIC_KEYS } from "./keys.ts";
import type { Direction, Manifest, MenuMetric, SafetyMetric } from "./manifest.ts";

type Metrics = Pick<Manifest, "metric_name" | "metric_direction" | "metric_menu" | "safety_metrics">;

/** Whoever computes them, these are 0 without a success. They are at most 1, unless a manifest gives another `best`. */
export const RATES_OF_SUCCESS = ["success_rate", "spl"];

/** What a task may select as `metric`, the headline first. */
export function selectableMetrics({ metric_name, metric_menu = {} }: Metrics): string[] {
  return [...new Set([...(metric_name === undefined ? [] : [metric_name]), ...Object.keys(metric_menu)])];
}

export function directionOf(manifest: Metrics, metric: string): Direction {
  const headline = metric === manifest.metric_name ? manifest.metric_direction : undefined;
  return own(manifest.metric_menu ?? {}, metric)?.direction ?? headline ?? "higher";
}

function checkDirection(check: Checker, direction: unknown, path: Path): Direction | undefined {
  if (direction === "higher" || direction === "lower") return direction;
  return check.error("bad-direction", path, `A direction must be higher or lower, not ${quote(direction)}.`, {
    suggestion: typeof direction === "string" ? closest(direction, DIRECTIONS) : undefined,
  });
}

function checkMenuMetric(check: Checker, raw: Record<string, unknown>, path: Path): MenuMetric | undefined {
  check.checkKeys(raw, Object.keys(MENU_METRIC_KEYS), path, () => true);
  const desc = check.checkDesc(raw, path);
  const { worst, best } = raw;
  for (const [key, value] of Object.entries({ worst, best }))
    if (value !== undefined && !isFiniteNumber(value))
      check.error(`bad-${key}`, [...path, key], `${key} must be a finite number, not ${quote(value)}.`);
  if (raw.direction === undefined)
    return check.error("bad-direction", path, `${quote(path.at(-1))} needs a direction: higher or lower.`, {
      at: "key",
    });
  const direction = checkDirection(check, raw.direction, [...path, "direction"]);
  return (
    direction && { direction, desc, ...(isFiniteNumber(worst) && { worst }), ...(isFiniteNumber(best) && { best }) }
  );
}

function checkSafetyMetric(check: Checker, raw: Record<string, unknown>, path: Path): SafetyMetric | undefined {
  check.checkKeys(raw, Object.keys(SAFETY_METRIC_KEYS), path, () => true);
  const desc = check.checkDesc(raw, path);
  const { limit } = raw;
  if (isFiniteNumber(limit) && limit >= 0) return { limit, desc };
  if (limit === undefined)
    return check.error(
      "bad-limit",
      path,
      `${quote(path.at(-1))} needs a limit: the value at which the score falls to 0.`,
      { at: "key" },
    );
  return check.error("bad-limit", [...path, "limit"], `limit must be a finite number, 0 or more, not ${quote(limit)}.`);
}

function checkEntries<T>(
  check: Checker,
  raw: unknown,
  key: string,
  checkEntry: (check: Checker, entry: Record<string, unknown>, path: Path) => T | undefined,
): Record<string, T> {
  if (!check.isMap(raw, [key], key)) return {};
  return Object.fromEntries(
    Object.entries(raw).flatMap(([name, entry]) => {
      const checked = check.isMap(entry, [key, name], "A metric") ? checkEntry(check, entry, [key, name]) : undefined;
      return checked ? [[name, checked]] : [];
    }),
  );
}

/** Checks the four keys of a manifest that declare metrics. */
export function checkMetrics(check: Checker, raw: Record<string, unknown>): Metrics {
  const metrics: Metrics = {};
  const { metric_name: name, metric_direction: direction } = raw;
  const errorsBefore = check.errors;
  if (typeof name === "string" && name.trim() !== "") metrics.metric_name = name;
  else if (name !== undefined)
    check.error("bad-metric-name", ["metric_name"], `metric_name must be a name, not ${quote(name)}.`);
  if (direction !== undefined) metrics.metric_direction = checkDirection(check, direction, ["metric_direction"]);
  if (raw.metric_menu !== undefined)
    metrics.metric_menu = checkEntries(check, raw.metric_menu, "metric_menu", checkMenuMetric);
  const isSound = check.errors === errorsBefore;
  if (raw.safety_metrics !== undefined)
    metrics.safety_metrics = checkEntries(check, raw.safety_metrics, "safety_metrics", checkSafetyMetric);

  const listed = typeof name === "string" ? own(metrics.metric_menu ?? {}, name) : undefined;
  if (listed && metrics.metric_direction && listed.direction !== direction) {
    const message = `metric_direction is ${direction}, but metric_menu says that ${listed.direction} is better for ${quote(name)}.`;
    check.error("bad-direction", ["metric_direction"], message);
  } else if (isSound && name !== undefined && !listed && direction === undefined) {
    check.warn(
      "missing-direction",
      ["metric_name"],
      `Without metric_direction, a higher ${quote(name)} counts as better.`,
    );
  } else if (isSound && name === undefined && selectableMetrics(metrics).length > 0) {
    check.warn("missing-metric-name", ["metric_menu"], "Without metric_name, every task must select a metric.", {
      at: "key",
    });
  }
  return metrics;
}
