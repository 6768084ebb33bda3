import type { Path } from "../core/diagnostic.ts";
import { listQuoted } from "../core/suggest.ts";
import { isRecord, own, quote } from "../core/values.ts";
import type { Checker } from "./checker.ts";
import { checkField, type FieldDraft } from "./field.ts";
import { isLegal } from "./field-values.ts";
import { GateGraph, gateValues } from "./gates.ts";
import type { FieldSpec, Scalar } from "./manifest.ts";

interface Schema {
  check: Checker;
  /** Undefined for a field that is not even a map. */
  drafts: Map<string, FieldDraft | undefined>;
  graph: GateGraph;
}

/** Whether the parent is an enum with a known menu. A parent's own faults are not reported again at its children. */
function checkGate({ check, drafts, graph }: Schema, parent: string, gate: Scalar | Scalar[], path: Path): boolean {
  if (!drafts.has(parent)) {
    const suggestion = check.closest(parent, drafts.keys());
    check.error("when-unknown-parent", path, `There is no field ${quote(parent)}.`, { at: "key", suggestion });
  }
  const draft = drafts.get(parent);
  if (!draft?.isTyped) return false;
  const { type = "enum", values } = draft.spec;
  if (type !== "enum") {
    const message = `Only an enum can gate a field, and ${quote(parent)} has type ${type}.`;
    check.error("when-parent-not-enum", path, message, { at: "key" });
  }
  if (type !== "enum" || !values) return false;
  const menu = graph.menuOf(parent);
  for (const [index, value] of gateValues(gate).entries()) {
    if (menu.values.has(value)) continue;
    const message = `${quote(parent)} is never ${quote(value)}. Its values are ${listQuoted(menu.list)}.`;
    const isWord = typeof value === "string" && !menu.texts.has(value);
    check.error("when-illegal-value", Array.isArray(gate) ? [...path, index] : path, message, {
      suggestion: isWord ? check.closest(value, menu.texts) : undefined,
    });
  }
  return true;
}

function checkBranches({ check, graph }: Schema, name: string, spec: FieldSpec, path: Path): void {
  const branches = spec.values as Record<string, Scalar[]>;
  const parent = graph.mapParentOf(name);
  if (parent === undefined) {
    const message = "A per-parent map of values needs a when that names the parent.";
    check.error("map-without-when", [...path, "values"], message, { at: "key" });
    return;
  }
  const menu = graph.menuOf(parent);
  const gated = new Set(gateValues(own(spec.when ?? {}, parent) ?? []).map(String));
  const errorsBefore = check.errors;
  for (const key of Object.keys(branches)) {
    const at = [...path, "values", key];
    if (!menu.texts.has(key)) {
      const message = `${quote(parent)} is never ${quote(key)}. Its values are ${listQuoted(menu.list)}.`;
      check.error("dead-branch", at, message, { at: "key", suggestion: check.closest(key, menu.texts) });
    } else if (!gated.has(key))
      check.warn("hidden-branch", at, `when hides this field while ${quote(parent)} is ${quote(key)}.`, { at: "key" });
  }
  const bare = [...gated].filter((key) => menu.texts.has(key) && !Object.hasOwn(branches, key));
  if (bare.length > 0 && check.errors === errorsBefore) {
    const message = `There is no branch for ${listQuoted(bare)}, so no task can give ${quote(parent)} that value.`;
    check.warn("missing-branch", [...path, "values"], message, { at: "key" });
  }
  if (spec.default === undefined) return;
  const without = Object.keys(branches).filter((key) => gated.has(key) && !isLegal(spec, branches[key], spec.default));
  if (without.length > 0) {
    const message = `The default is not in the branch for ${listQuoted(without)}, where a task must choose.`;
    check.warn("default-not-in-branch", [...path, "default"], message);
  }
}

export function checkReservedKey(check: Checker, key: string, path: Path): boolean {
  if (!key.startsWith("_")) return true;
  check.error("reserved-key", path, `Keys that start with _, as ${quote(key)} does, belong to the harness.`, {
    at: "key",
  });
  return false;
}

/** Checks an `env_config_schema`. Gives the fields that are valid and have only valid ancestors. */
export function checkSchema(check: Checker, raw: unknown, path: Path): Record<string, FieldSpec> {
  if (!check.isMap(raw, path, "env_config_schema")) return {};
  const drafts: Schema["drafts"] = new Map();
  const specs = new Map<string, FieldSpec>();
  const faulty = new Set<string>();
  for (const name of Object.keys(raw)) {
    const errorsBefore = check.errors;
    const at = [...path, name];
    checkReservedKey(check, name, at);
    if (name === "metric")
      check.error("reserved-key", at, 'The key "metric" is reserved: a task selects from metric_menu with it.', {
        at: "key",
      });
    const draft = checkField(check, raw[name], at);
    drafts.set(name, draft);
    if (draft) specs.set(name, draft.spec);
    if (check.errors > errorsBefore) faulty.add(name);
  }

  const schema = { check, drafts, graph: new GateGraph(specs) };
  for (const [name, spec] of specs) {
    const errorsBefore = check.errors;
    let areParentsKnown = drafts.get(name)?.isGateWhole;
    for (const [parent, gate] of Object.entries(spec.when ?? {}))
      if (!checkGate(schema, parent, gate, [...path, name, "when", parent])) areParentsKnown = false;
    if (areParentsKnown && isRecord(spec.values)) checkBranches(schema, name, spec, [...path, name]);
    if (check.errors > errorsBefore) faulty.add(name);
  }

  const ordered = schema.graph.order();
  for (const cycle of ordered.length < specs.size ? schema.graph.cycles(ordered) : []) {
    const message =
      cycle.length === 1
        ? `${quote(cycle[0])} is gated on itself, so it can never appear.`
        : `${listQuoted(cycle)} are gated on each other in a cycle, so none of them can ever appear.`;
    check.error("when-cycle", [...path, cycle[0], "when", cycle[1] ?? cycle[0]], message, { at: "key" });
  }

  const valid = new Set<string>();
  for (const name of ordered)
    if (!faulty.has(name) && Object.keys(specs.get(name)?.when ?? {}).every((parent) => valid.has(parent)))
      valid.add(name);
  return Object.fromEntries([...specs].filter(([name]) => valid.has(name)));
}
