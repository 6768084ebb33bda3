import type { Report } from "../core/diagnostic.ts";
import { checkFormat } from "../core/format-version.ts";
import { isRecord, own, quote, withoutSchemaKey } from "../core/values.ts";
import { Checker } from "./checker.ts";
import { isFiniteNumber } from "./field-values.ts";
import { MOST_EPISODES, TASK_KEYS } from "./keys.ts";
import type { EnvConfig, Manifest } from "./manifest.ts";
import { directionOf, RATES_OF_SUCCESS, selectableMetrics } from "./metrics.ts";
import { checkEnvConfig } from "./resolve.ts";

/** How a benchmark or suite is scored. */
export interface Task {
  format: 1;
  /** A registered name, or a path relative to the task's file. */
  benchmark: string;
  /** Resolved, where the task was checked against a manifest. */
  env_config: EnvConfig;
  n_episodes: number;
  target?: number;
  baseline?: number;
}

const FRACTION_HINT = " Write a rate as a fraction, such as 0.8.";

function checkNumber(check: Checker, raw: Record<string, unknown>, key: "target" | "baseline"): number | undefined {
  const value = raw[key];
  if (value === undefined || isFiniteNumber(value)) return value;
  const hint = typeof value === "string" && value.endsWith("%") ? FRACTION_HINT : "";
  return check.error(`bad-${key}`, [key], `${key} must be a finite number, not ${quote(value)}.${hint}`);
}

/** A target beyond the best would give a perfect policy a poor score. */
function checkReachable(check: Checker, manifest: Manifest, metric: string, target: number): void {
  const isHigher = directionOf(manifest, metric) === "higher";
  // An adapter may give a rate in percent, or mean something else by `spl`.
  const implied = RATES_OF_SUCCESS.includes(metric) ? Number(isHigher) : undefined;
  const best = own(manifest.metric_menu ?? {}, metric)?.best ?? implied;
  if (best === undefined || (isHigher ? target <= best : target >= best)) return;
  const hint = isHigher && best === 1 ? FRACTION_HINT : "";
  const message = `${metric} is at ${isHigher ? "most" : "least"} ${best}, so no policy can reach ${target}.${hint}`;
  check.error("unreachable-target", ["target"], message);
}

function checkTarget(check: Checker, manifest: Manifest, metric: string, target: number, baseline?: number): void {
  const errorsBefore = check.errors;
  if (directionOf(manifest, metric) === "higher") {
    const message = `A higher ${quote(metric)} is better, so target must be above the baseline, ${baseline ?? 0}.`;
    if (target <= (baseline ?? 0)) check.error("bad-target", ["target"], message);
  } else {
    const reason = `A lower ${quote(metric)} is better, so the score is target / value`;
    if (target <= 0) check.error("bad-target", ["target"], `${reason} and target must be above 0.`);
    if (baseline !== undefined) check.warn("unused-baseline", ["baseline"], `${reason} and baseline has no effect.`);
  }
  const worst = own(manifest.metric_menu ?? {}, metric)?.worst;
  if (worst !== undefined && (directionOf(manifest, metric) === "higher" ? worst >= target : worst <= target)) {
    const message = `An episode that faults counts as ${quote(metric)} ${worst}, which meets the target, ${target}. Set a harder target, or give the metric a worse worst.`;
    check.error("bad-target", ["target"], message);
  }
  if (check.errors === errorsBefore) checkReachable(check, manifest, metric, target);
}

/** Checks a task, and its env_config and target too if its benchmark's manifest is known. Gives nothing on an error. */
export function checkTask(value: unknown, manifest: Manifest | undefined, report: Report): Task | undefined {
  const check = new Checker(report);
  if (!check.isMap(value, [], "A task") || !checkFormat(value.format, check.add)) return undefined;
  const { metric: strayMetric, ...raw } = withoutSchemaKey(value);
  if (strayMetric !== undefined)
    check.error("unknown-attribute", ["metric"], "metric goes under env_config.", { at: "key" });
  check.checkKeys(raw, Object.keys(TASK_KEYS), []);

  const { benchmark, n_episodes: episodes } = raw;
  if (benchmark === undefined) check.error("missing-key", [], "A task needs benchmark: a registered name or a file.");
  else if (typeof benchmark !== "string" || benchmark.trim() === "")
    check.error("bad-benchmark", ["benchmark"], `benchmark must be a name or a file's path, not ${quote(benchmark)}.`);
  if (episodes === undefined) check.error("missing-key", [], "A task needs n_episodes: how many episodes to run.");
  else if (typeof episodes !== "number" || !Number.isInteger(episodes) || episodes < 1 || episodes > MOST_EPISODES) {
    const message = `n_episodes must be a whole number from 1 to ${MOST_EPISODES}, not ${quote(episodes)}.`;
    check.error("bad-episodes", ["n_episodes"], message);
  }

  // `env_config:` with nothing under it is how YAML spells no choices.
  const choices = raw.env_config ?? {};
  const envConfig = checkEnvConfig(manifest ?? { env_config_schema: {} }, choices, ["env_config"], check.add);

  const errorsBefore = check.errors;
  const target = checkNumber(check, raw, "target");
  const baseline = checkNumber(check, raw, "baseline");
  if (raw.target === undefined && baseline !== undefined)
    check.warn("unused-baseline", ["baseline"], "Without a target there is no score, so baseline has no effect.");
  if (manifest && target !== undefined && check.errors === errorsBefore) {
    const chosen = (isRecord(choices) ? choices.metric : undefined) ?? manifest.metric_name;
    const metric = selectableMetrics(manifest).find((name) => name === chosen);
    if (metric !== undefined) checkTarget(check, manifest, metric, target, baseline);
  }

  if (check.errors > 0 || !envConfig) return undefined;
  return {
    format: 1,
    benchmark: benchmark as string,
    env_config: envConfig,
    n_episodes: episodes as number,
    ...(target !== undefined && { target }),
    ...(baseline !== undefined && { baseline }),
  };
}
