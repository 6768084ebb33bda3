import fc from "fast-check";
import { expect, test } from "vitest";
import { hasErrors } from "../core/diagnostic.ts";
import { taskForm } from "./form.ts";
import { FIELD_KEYS, MANIFEST_KEYS, TASK_KEYS } from "./keys.ts";
import { resolveEnvConfig } from "./resolve.ts";
import { checkTask } from "./task.ts";
import { checkManifest, validateManifest } from "./validate.ts";

const NAMES = ["a", "b", "c", "constructor", "toString", "7"];
const VALUES = ["x", "y", 1, "1", false];

/** Valid manifests: a field is gated only on enums before it, and the fields are then put in reverse. */
const manifests = fc.tuple(fc.gen(), fc.integer({ min: 0, max: NAMES.length })).map(([draw, count]) => {
  const some = (items) => draw(fc.shuffledSubarray, items, { minLength: 1 });
  const one = (items) => draw(fc.constantFrom, ...items);
  const enums = new Map();
  const fields = NAMES.slice(0, count).map((name) => {
    const type = one(["enum", "enum", "enum", "multi", "int", "float", "str"]);
    const parents = draw(fc.subarray, [...enums.keys()]).slice(0, 2);
    const when = Object.fromEntries(parents.map((parent) => [parent, some(enums.get(parent))]));
    const field = { type, desc: "d", when, default: type === "str" ? "" : 2 };
    if (type === "int" || type === "float") field.range = [1, 3];
    if (type === "enum" || type === "multi") {
      const keys = parents.length > 0 && draw(fc.boolean) ? some(enums.get(parents[0])) : undefined;
      field.values = keys ? Object.fromEntries(keys.map((key) => [key, some(VALUES)])) : some(VALUES);
      const menus = keys ? Object.values(field.values) : [field.values];
      field.default = type === "enum" ? one(one(menus)) : some(one(menus));
      if (type === "enum") enums.set(name, [...new Set(menus.flat())]);
    }
    if (one([true, false, false])) delete field.default;
    return [name, field];
  });
  const menu = { metric_menu: { spl: { direction: "higher", desc: "d" } } };
  return { env_config_schema: Object.fromEntries(fields.reverse()), ...one([{}, menu, { ...menu, metric_name: "m" }]) };
});

const anyChoice = fc.oneof(fc.constantFrom(...VALUES, 2, 2.5, 9, "spl", undefined, null), fc.subarray(VALUES));

test("after any edits, the form's config resolves or lacks only what the form marks as required", () => {
  const edits = fc.array(fc.tuple(fc.constantFrom(...NAMES, "metric", "_seeds", "stray"), anyChoice), {
    maxLength: 12,
  });
  const seen = { resolved: 0, lacking: 0, pruned: 0 };
  fc.assert(
    fc.property(manifests, edits, (raw, sequence) => {
      const manifest = checkManifest(raw, (finding) => expect(finding.severity, finding.message).toBe("warning"));
      let form = taskForm(manifest, {});
      for (const [key, value] of sequence) {
        const before = form.config;
        form = taskForm(manifest, { ...before, [key]: value });
        if (Object.keys(before).some((name) => name !== key && !Object.hasOwn(form.config, name))) seen.pruned++;
        const required = form.fields.filter((field) => field.required).map((field) => ["missing-value", field.key]);
        const { env_config, diagnostics = [] } = resolveEnvConfig(raw, form.config);
        expect(diagnostics.map(({ code, path }) => [code, ...path])).toEqual(required);
        seen[env_config ? "resolved" : "lacking"]++;
        if (!env_config) continue;
        for (const field of form.fields) expect(env_config[field.key]).toEqual(field.value);
        expect(resolveEnvConfig(raw, env_config)).toEqual({ env_config });
      }
    }),
    { seed: 3, numRuns: 600 },
  );
  for (const count of Object.values(seen)) expect(count).toBeGreaterThan(0);
});

test("no value makes a validator throw, and each gives a result exactly when it reports no error", () => {
  const words = [
    ...NAMES,
    ...[FIELD_KEYS, MANIFEST_KEYS, TASK_KEYS].flatMap(Object.keys),
    "__proto__",
    "limit",
    "enum",
    "int",
  ];
  const junk = fc.anything({
    key: fc.constantFrom(...words),
    maxDepth: 2,
    withBigInt: true,
    withMap: true,
    withNullPrototype: true,
  });
  const pathsOf = (value) =>
    typeof value === "object" ? Object.keys(value).flatMap((key) => [[value, key], ...pathsOf(value[key])]) : [];
  fc.assert(
    fc.property(manifests, fc.nat(), fc.oneof(junk, fc.constantFrom(...words)), junk, (raw, index, damage, other) => {
      const spots = pathsOf(raw);
      const [holder, key] = spots[index % spots.length];
      holder[key] = damage;
      for (const value of [raw, other]) {
        const findings = [];
        const manifest = checkManifest(value, (finding) => findings.push(finding));
        expect(manifest === undefined).toBe(hasErrors(findings));
        resolveEnvConfig(value, other);
        checkTask({ benchmark: damage, env_config: other, n_episodes: damage, target: damage }, manifest, () => {});
        checkTask(other, manifest, () => {});
      }
    }),
    { seed: 4, numRuns: 1000 },
  );
});

test("no text makes the validator throw", () => {
  const pieces = fc.constantFrom(..."\n\t \"'[]{},:-#&*", "a", "values", "when", ": ", "\n  ", "0", "<<");
  fc.assert(
    fc.property(fc.string({ unit: pieces, maxLength: 30 }), (text) => {
      for (const file of ["a.yaml", "a.json"])
        for (const { line, message } of validateManifest(text, file)) expect(line > 0 && message !== "").toBe(true);
    }),
    { seed: 5, numRuns: 500 },
  );
});
