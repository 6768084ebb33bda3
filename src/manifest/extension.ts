import { isRecord, own } from "../core/values.ts";
import type { FieldSpec, Manifest, Scalar } from "./manifest.ts";
import { directionOf, selectableMetrics } from "./metrics.ts";

function menuOf({ values }: FieldSpec, branch: string): Scalar[] {
  return (isRecord(values) ? own(values, branch) : values) ?? [];
}

function lossesOfField(name: string, old: FieldSpec, next: FieldSpec | undefined): string[] {
  if (!next) return [`drops the field ${name}`];
  const [low, high] = old.range ?? [-Infinity, Infinity];
  const branches = Object.keys([old.values, next.values].find(isRecord) ?? { "": [] });
  const dropped = branches.flatMap((branch) =>
    menuOf(old, branch).filter((value) => !menuOf(next, branch).includes(value)),
  );
  const isHiddenMore = Object.entries(next.when ?? {}).some(([parent, values]) =>
    [own(old.when ?? {}, parent)].flat().some((value) => ![values].flat().includes(value as Scalar)),
  );
  const changesDefault = old.default !== undefined && JSON.stringify(old.default) !== JSON.stringify(next.default);
  return [
    (old.type ?? "enum") !== (next.type ?? "enum") && `changes the type of ${name}`,
    dropped.length > 0 && `drops ${[...new Set(dropped)].join(", ")} from ${name}`,
    next.range && (next.range[0] > low || next.range[1] < high) && `narrows the range of ${name}`,
    isHiddenMore && `offers ${name} in fewer cases`,
    changesDefault && `changes the default of ${name}`,
  ].filter((loss) => typeof loss === "string");
}

/** The ways in which `next` would refuse, or read otherwise, a task that was written for `old`. */
export function lossesOfExtension(old: Manifest, next: Manifest): string[] {
  const fields = Object.entries(old.env_config_schema).flatMap(([name, field]) =>
    lossesOfField(name, field, own(next.env_config_schema, name)),
  );
  const required = Object.entries(next.env_config_schema)
    .filter(([name, field]) => !own(old.env_config_schema, name) && field.default === undefined && !field.when)
    .map(([name]) => `adds ${name} without a default`);
  const metrics = selectableMetrics(old)
    .filter((name) => !selectableMetrics(next).includes(name) || directionOf(old, name) !== directionOf(next, name))
    .map((name) => `drops the metric ${name} or turns its direction`);
  const headline = old.metric_name === next.metric_name ? [] : ["changes the default metric"];
  return [...fields, ...required, ...metrics, ...headline];
}
