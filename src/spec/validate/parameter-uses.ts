import type { Report } from "../../core/diagnostic.ts";
import { isRecord } from "../../core/values.ts";
import type { FieldSpec } from "../../manifest/manifest.ts";
import { isReference, MENTION } from "../bind/parameter.ts";

function referencesIn(value: unknown): string[] {
  // An expression mentions them amid its text.
  if (typeof value === "string")
    return [
      ...(isReference(value) ? [value.slice(1)] : []),
      ...Array.from(value.matchAll(MENTION), ([, name]) => name),
    ];
  return typeof value === "object" && value !== null ? Object.values(value).flatMap(referencesIn) : [];
}

/** Warns of a field that a task could set to no effect, and of a name in the instruction that nothing replaces. */
export function checkParameterUses(
  spec: Record<string, unknown>,
  fields: Readonly<Record<string, FieldSpec>>,
  report: Report,
): void {
  const { env_config_schema: _, ...rest } = spec;
  const mentioned = new Set(Array.from(String(spec.instruction ?? "").matchAll(MENTION), ([, name]) => name));
  const parents = Object.values(fields).flatMap(({ when = {} }) => Object.keys(when));
  const used = new Set(["robot", ...referencesIn(rest), ...mentioned, ...parents]);
  for (const name of Object.keys(fields).filter((name) => !used.has(name))) {
    const message = `Nothing uses $${name}, so a task that sets it changes nothing.`;
    report({ severity: "warning", code: "unused-parameter", path: ["env_config_schema", name], at: "key", message });
  }

  const variables = isRecord(spec.variables) ? spec.variables : {};
  for (const [name, written] of Object.entries(variables)) {
    if (used.has(name) || (isRecord(written) && written.moves !== undefined)) continue;
    const message = `Nothing uses $${name}.`;
    report({ severity: "warning", code: "unused-variable", path: ["variables", name], at: "key", message });
  }

  // An amount of money is no name.
  const stranger = [...mentioned].find(
    (name) => /^\p{L}/u.test(name) && !Object.hasOwn(fields, name) && !Object.hasOwn(variables, name),
  );
  if (stranger === undefined) return;
  const message = `$${stranger} is no parameter, so the policy is told it as it is written.`;
  report({ severity: "warning", code: "unknown-parameter", path: ["instruction"], message });
}
