// Which of a spec's metrics a policy could improve by triggering `failure`, worked out from the signs of its terms.
import type { Report } from "../../core/diagnostic.ts";
import { isRecord, own } from "../../core/values.ts";
import type { EarlyEnd, Manifest } from "../../manifest/manifest.ts";
import { hasPassableWorst, isLowerBetter, lacksSafetyWorst, worstOf } from "../../scoring/counted-value.ts";
import type { BindContext, Parameters } from "../bind/context.ts";
import { bindFields } from "../bind/fields.ts";
import { bindValue } from "../bind/value.ts";
import { readVariables } from "../bind/variable.ts";
import { SPEC_FIELDS } from "../grammar.ts";
import { EITHER_SIGN, type ValueType } from "../vocabulary/declaration.ts";
import { driftOf } from "../vocabulary/metrics.ts";
import { indicator } from "../vocabulary/terms/shaping.ts";
import type { PartlyBound } from "../written-spec.ts";

function needsScene(type: ValueType): boolean {
  return type.kind === "list" ? needsScene(type.of) : ["name", "either", "condition"].includes(type.kind);
}

/** Names and conditions stay as they are written, so no scene is needed. */
function bindNumbers(spec: Record<string, unknown>, parameters: Parameters): PartlyBound {
  const bind: BindContext["bind"] = (value, type, ...rest) =>
    needsScene(type) ? value : bindValue(value, type, ...rest);
  const { max_steps, failure, terminate_on_success, dense_reward, metrics } = SPEC_FIELDS;
  const fields = { max_steps, failure, terminate_on_success, dense_reward, metrics };
  const variables = readVariables(spec.variables, parameters, bindValue);
  const written = Object.fromEntries(Object.keys(fields).map((key) => [key, spec[key]]));
  return bindFields(written, fields, [], { report: () => {}, parameters, variables, bind }).bound as PartlyBound;
}

/** The signs of the changes that further steps can make to a metric. */
function driftsOf(spec: PartlyBound, name: string, isLower: boolean): readonly number[] {
  const { failure, dense_reward, metrics } = spec;
  // Where shorter is better, a failure counts as max_steps anyway.
  if (name === "episode_length") return [];
  if (name === "success_rate" || name === "collision_rate") return [1];
  if (name === "spl") return spec.terminate_on_success === true ? [1] : EITHER_SIGN;
  if (name !== "episode_reward") {
    const metric = metrics instanceof Map && metrics.get(name);
    return metric ? driftOf(metric) : EITHER_SIGN;
  }
  if (!Array.isArray(dense_reward)) return EITHER_SIGN;
  return dense_reward.flatMap(({ name, args, signs = EITHER_SIGN }) => {
    // A penalty for failing is paid once, however soon.
    const isOnFailure = name === indicator.name && JSON.stringify(args.condition) === JSON.stringify(failure);
    return isOnFailure && !isLower && signs.every((sign) => sign < 0) ? [] : signs;
  });
}

/** Of a spec that is scored on `metric`. Nothing where it has no `failure`, or the parameters do not fit it. */
export function earlyEndOf(
  spec: Record<string, unknown>,
  manifest: Manifest,
  parameters: Parameters,
  metric: unknown,
): EarlyEnd | undefined {
  if (spec.failure == null) return undefined;
  const bound = bindNumbers(spec, parameters);
  if (typeof bound.max_steps !== "number") return undefined;
  const scored = new Set([String(metric ?? manifest.metric_name), ...Object.keys(manifest.safety_metrics ?? {})]);
  const improves = [...scored].filter((name) => {
    const isLower = isLowerBetter(manifest, name);
    return driftsOf(bound, name, isLower).some((sign) => (isLower ? sign > 0 : sign < 0));
  });
  return { max_steps: bound.max_steps, improves };
}

/** A run is the wrong time to learn that one failure leaves it without a score. */
export function warnOfUnknownWorsts(
  spec: Record<string, unknown>,
  manifest: Manifest,
  parameters: Parameters,
  report: Report,
): void {
  for (const name of earlyEndOf(spec, manifest, parameters, manifest.metric_name)?.improves ?? []) {
    if (worstOf(manifest, name) !== undefined) continue;
    const isHeadline = name === manifest.metric_name;
    const cost = isHeadline ? "has no score" : "scores 0";
    const message = `Failing sooner could improve ${name}, so a run in which an episode fails ${cost}. Give it a worst${isHeadline ? "" : " above its limit"} in metric_menu, which such an episode then counts as.`;
    const place = isHeadline ? { path: ["metric_name"] } : { path: ["safety_metrics", name], at: "key" as const };
    report({ severity: "warning", code: "missing-worst", message, ...place });
  }
}

/** Whether revision 1 counted some episode of it otherwise. */
export function isScoringRevised(spec: Record<string, unknown>, manifest: Manifest): boolean {
  const declares = (key: string, name: string): boolean => {
    const entry = isRecord(spec[key]) && own(spec[key], name);
    return isRecord(entry) && entry.worst !== undefined;
  };
  const isDeclared = (name: string): boolean => declares("metrics", name) || declares("metric_menu", name);
  return spec.failure != null || lacksSafetyWorst(manifest) || hasPassableWorst(manifest, isDeclared);
}
