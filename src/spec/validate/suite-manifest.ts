import type { Report } from "../../core/diagnostic.ts";
import { own } from "../../core/values.ts";
import type { FieldSpec, Manifest, MenuMetric } from "../../manifest/manifest.ts";
import { mean } from "../../math/portable.ts";

function isSame(a: unknown, b: unknown): boolean {
  return JSON.stringify(a) === JSON.stringify(b);
}

/** The robots that every member takes, with the members' default where they agree on one. */
function sharedRobotField(fields: readonly (FieldSpec | undefined)[]): FieldSpec | undefined {
  const [first] = fields;
  if (!first || fields.some((field) => !field || field.default !== first.default)) return undefined;
  const menus = fields.flatMap((field) => (Array.isArray(field?.values) ? [field.values] : []));
  if (menus.length === 0) return first;
  return { ...first, type: "enum", values: menus[0].filter((robot) => menus.every((menu) => menu.includes(robot))) };
}

/** A field is the suite's where all members that have it agree on it and on its parents. */
function sharedFields(members: readonly Manifest[], report: Report): Record<string, FieldSpec> {
  const robot = sharedRobotField(members.map((member) => own(member.env_config_schema, "robot")));
  const shared = new Map<string, FieldSpec>(robot ? [["robot", robot]] : []);
  const withheld = new Set<string>(robot ? [] : ["robot"]);
  const children = new Map<string, string[]>();
  const declared = members
    .flatMap((member) => Object.entries(member.env_config_schema))
    .filter(([name]) => name !== "robot");
  for (const [name, field] of declared) {
    if (!isSame(shared.get(name) ?? field, field)) withheld.add(name);
    shared.set(name, field);
    for (const parent of Object.keys(field.when ?? {})) children.set(parent, [...(children.get(parent) ?? []), name]);
  }
  for (const name of withheld) {
    shared.delete(name);
    for (const child of children.get(name) ?? []) withheld.add(child);
  }
  const unsettable = declared.find(([name, field]) => withheld.has(name) && field.default === undefined);
  if (unsettable) {
    const message = `The members declare "${unsettable[0]}" differently, so a task cannot set it, and one has no default.`;
    report({ severity: "error", code: "conflicting-fields", path: ["benchmarks"], at: "key", message });
  }
  return Object.fromEntries(shared);
}

function sharedMetrics(members: readonly Manifest[]): Record<string, MenuMetric> {
  const shared = Object.entries(members[0].metric_menu ?? {}).flatMap(([name, { direction, desc }]) => {
    const entries = members.map((member) => own(member.metric_menu ?? {}, name));
    if (entries.some((entry) => entry?.direction !== direction)) return [];
    const worsts = entries.map((entry) => entry?.worst ?? Number.NaN);
    const worst = direction === "higher" ? Math.min(...worsts) : Math.max(...worsts);
    // Rounded, since the mean of three times 0.7 falls just short of it, and would refuse that target.
    const best = Number(mean(entries.map((entry) => entry?.best ?? Number.NaN)).toPrecision(14));
    const bounds = { ...(!Number.isNaN(worst) && { worst }), ...(!Number.isNaN(best) && { best }) };
    return [[name, { direction, desc, ...bounds }] as const];
  });
  return Object.fromEntries(shared);
}

/** What a task may choose for all members at once, and the metrics that all of them compute. */
export function suiteManifest(name: string, members: readonly Manifest[], report: Report): Manifest {
  const menu = sharedMetrics(members);
  const [{ metric_name: firstHeadline = "" }] = members;
  const isAgreed =
    members.every((member) => member.metric_name === firstHeadline) && Object.hasOwn(menu, firstHeadline);
  const headline = isAgreed ? firstHeadline : "success_rate";

  const safety = new Map(members.flatMap((member) => Object.entries(member.safety_metrics ?? {})));
  for (const [metric, { limit }] of safety) {
    if (members.every((member) => own(member.safety_metrics ?? {}, metric)?.limit === limit)) continue;
    safety.delete(metric);
    const message = `Not every member has the safety metric "${metric}" with limit ${limit}, so it does not scale the suite's score.`;
    report({ severity: "warning", code: "unshared-safety-metric", path: ["benchmarks"], at: "key", message });
  }
  return {
    name,
    env_config_schema: sharedFields(members, report),
    metric_name: headline,
    metric_direction: own(menu, headline)?.direction ?? "higher",
    metric_menu: menu,
    ...(safety.size > 0 && { safety_metrics: Object.fromEntries(safety) }),
  };
}
