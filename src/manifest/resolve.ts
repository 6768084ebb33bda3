import { type Finding, hasErrors, type Path, type Report } from "../core/diagnostic.ts";
import { listQuoted } from "../core/suggest.ts";
import { own, quote } from "../core/values.ts";
import { Checker } from "./checker.ts";
import { describeLegal, hasMenu, reportIllegal } from "./field-values.ts";
import { checkReservedKey } from "./fields.ts";
import { gateValues } from "./gates.ts";
import type { EnvConfig, Manifest } from "./manifest.ts";
import { selectableMetrics } from "./metrics.ts";
import { select } from "./selection.ts";
import { readManifest } from "./validate.ts";

type Resolution =
  { env_config: EnvConfig; diagnostics?: undefined } | { diagnostics: Finding[]; env_config?: undefined };

function checkMetric(check: Checker, manifest: Manifest, choice: unknown, path: Path): unknown {
  const metrics = selectableMetrics(manifest);
  const metric = choice === undefined ? manifest.metric_name : choice;
  if (metrics.includes(metric as string)) return metric;
  if (metrics.length === 0 && (metric === undefined || Object.keys(manifest.env_config_schema).length === 0))
    return metric;
  if (metric === undefined)
    return check.error("missing-value", path, `Select a metric: one of ${listQuoted(metrics)}.`);
  const known = metrics.length > 0 ? `Known: ${listQuoted(metrics)}.` : "The manifest declares none.";
  return check.error("unknown-metric", path, `Unknown metric ${quote(metric)}. ${known}`, {
    suggestion: typeof metric === "string" ? check.closest(metric, metrics) : undefined,
  });
}

/** Fills in the defaults of a valid manifest. Gives nothing if `choices`, which stand at `path`, are not legal. */
export function checkEnvConfig(
  manifest: Manifest,
  choices: unknown,
  path: Path,
  report: Report,
): EnvConfig | undefined {
  const check = new Checker(report);
  if (!check.isMap(choices, path, "env_config")) return undefined;
  const names = Object.keys(manifest.env_config_schema);
  const entries: [string, unknown][] = [];

  for (const [key, value] of Object.entries(choices)) {
    if (value === undefined || key === "metric" || Object.hasOwn(manifest.env_config_schema, key)) continue;
    if (!checkReservedKey(check, key, [...path, key])) continue;
    if (names.length === 0) entries.push([key, value]);
    else {
      const suggestion = check.closest(key, names) ?? check.closest(key, ["metric"]);
      const message = `Unknown key ${quote(key)}.${suggestion ? "" : ` Known: ${listQuoted(names)}.`}`;
      check.error("unknown-key", [...path, key], message, { at: "key", suggestion });
    }
  }

  for (const [name, field, selection] of select(manifest, choices, "leave-open")) {
    const at = [...path, name];
    const choice = own(choices, name);
    if (selection.state === "hidden" && choice !== undefined) {
      const values = listQuoted(gateValues(own(field.when ?? {}, selection.parent) ?? []));
      const message = `${quote(name)} applies only when ${quote(selection.parent)} is ${values}. Remove it.`;
      check.error("inactive-key", at, message, { at: "key" });
    }
    if (selection.state !== "visible") continue;
    const { menu, branchOf, value, isRefused } = selection;
    const subject = quote(name) + (branchOf === undefined ? "" : `, with this ${quote(branchOf)},`);
    if (value !== undefined) entries.push([name, value]);
    else if (hasMenu(field) && menu.length === 0)
      check.error(isRefused ? "illegal-value" : "missing-value", at, `${subject} has no values to choose from.`);
    else if (isRefused) reportIllegal(check, { code: "illegal-value", path: at, subject }, field, menu, choice);
    else check.error("missing-value", at, `${subject} has no default. Choose ${describeLegal(field, menu)}.`);
  }

  const metric = checkMetric(check, manifest, own(choices, "metric"), [...path, "metric"]);
  if (metric !== undefined) entries.push(["metric", metric]);
  return check.errors === 0 ? Object.fromEntries(entries) : undefined;
}

/**
 * The full env_config that `envConfig` selects, or why it is not legal. The manifest is a value, bare or wrapped, or
 * YAML or JSON text. If it is not valid, the diagnostics are its own.
 */
export function resolveEnvConfig(manifest: unknown, envConfig: unknown = {}): Resolution {
  const read = readManifest(manifest);
  if (!read.manifest || hasErrors(read.diagnostics)) return { diagnostics: read.diagnostics };
  const diagnostics: Finding[] = [];
  const resolved = checkEnvConfig(read.manifest, envConfig, [], (finding) => diagnostics.push(finding));
  return resolved ? { env_config: resolved } : { diagnostics };
}
