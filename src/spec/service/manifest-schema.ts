import { hasMenu } from "../../manifest/field-values.ts";
import { taskForm } from "../../manifest/form.ts";
import {
  DIRECTIONS,
  FIELD_KEYS,
  FIELD_TYPES,
  MANIFEST_KEYS,
  MENU_METRIC_KEYS,
  MOST_EPISODES,
  SAFETY_METRIC_KEYS,
  TASK_KEYS,
} from "../../manifest/keys.ts";
import type { EnvConfig, Manifest } from "../../manifest/manifest.ts";
import { conditional, type Schema } from "./schema.ts";

/** Lets a JSON file name its schema. */
export const SCHEMA_KEY = { $schema: { type: "string" } };

const text: Schema = { type: "string" };
export const line: Schema = { type: "string", pattern: "\\S" };
const nothing: Schema = { type: "null" };
const scalar: Schema = { anyOf: [text, { type: "number" }, { type: "boolean" }] };
const menu: Schema = { type: "array", items: scalar, minItems: 1 };
const direction: Schema = { enum: DIRECTIONS };

export function described<Key extends string>(
  keys: Record<Key, string>,
  shapes: Record<Key, Schema>,
): Record<Key, Schema> {
  const entries = (Object.keys(keys) as Key[]).map((key) => [key, { description: keys[key], ...shapes[key] }]);
  return Object.fromEntries(entries);
}

export function closed(properties: Record<string, Schema>, required: string[]): Schema {
  return { type: "object", properties, required, additionalProperties: false };
}

function oneOrList(names: string, minItems?: number): Schema {
  return { names, anyOf: [scalar, { type: "array", items: { ...scalar, names }, minItems }] };
}

function typeIn(types: string[]): Schema {
  return { type: "object", properties: { type: { enum: types } }, required: ["type"] };
}

const field: Schema = {
  ...closed(
    described(FIELD_KEYS, {
      type: { enum: FIELD_TYPES, default: "enum" },
      values: {
        anyOf: [menu, { type: "object", propertyNames: { names: "branches" }, additionalProperties: menu }, nothing],
      },
      range: { anyOf: [{ type: "array", items: { type: "number" }, minItems: 2, maxItems: 2 }, nothing] },
      default: oneOrList("own-values"),
      desc: line,
      when: {
        anyOf: [
          { type: "object", propertyNames: { names: "parents" }, additionalProperties: oneOrList("parent-values", 1) },
          nothing,
        ],
      },
    }),
    ["desc"],
  ),
  allOf: [
    conditional(typeIn(["str", "int", "float"]), { properties: { values: nothing } }, { required: ["values"] }),
    conditional(typeIn(["int", "float"]), {}, { properties: { range: nothing } }),
  ],
};

const fields: Schema = {
  type: "object",
  propertyNames: { not: { type: "string", pattern: "^(_|metric$)" } },
  additionalProperties: field,
};

/** `required` differs in a spec, whose menu only amends the metrics that it computes. */
export function metricMenu(required: string[]): Schema {
  const entry = closed(
    described(MENU_METRIC_KEYS, { direction, desc: line, worst: { type: "number" }, best: { type: "number" } }),
    required,
  );
  return { type: "object", propertyNames: { names: "metrics" }, additionalProperties: entry };
}

export const MANIFEST_SECTIONS = described(MANIFEST_KEYS, {
  format: { enum: [1] },
  name: text,
  version: { anyOf: [text, { type: "number" }] },
  simulator: text,
  license: text,
  citation: text,
  env_config_schema: fields,
  metric_name: { ...line, names: "metrics" },
  metric_direction: direction,
  metric_menu: metricMenu(["direction", "desc"]),
  safety_metrics: {
    type: "object",
    propertyNames: { names: "metrics" },
    additionalProperties: closed(described(SAFETY_METRIC_KEYS, { limit: { type: "number", minimum: 0 }, desc: line }), [
      "limit",
      "desc",
    ]),
  },
});

function section(key: string): Schema {
  const describedAsField = { type: "object", required: ["desc"] };
  return { type: "object", required: [key], properties: { [key]: { not: describedAsField } } };
}

export const MANIFEST_SCHEMA: Schema = {
  description: "What a task may select on an evaluator: a bare env_config_schema, or that with its metrics.",
  type: "object",
  ...conditional(
    { anyOf: ["env_config_schema", "metric_name", "metric_direction", "metric_menu", "safety_metrics"].map(section) },
    closed({ ...SCHEMA_KEY, ...MANIFEST_SECTIONS }, []),
    { ...fields, properties: { ...SCHEMA_KEY, format: { anyOf: [MANIFEST_SECTIONS.format, field] } } },
  ),
};

/** The fields that `choices` leave visible. */
export function envConfig(manifest: Manifest, choices: EnvConfig): Schema {
  const entries = taskForm(manifest, choices).fields.map(({ key, type, desc, menu, range }): [string, Schema] => {
    const description = range ? `${desc}\n\nFrom ${range[0]} to ${range[1]}.` : desc;
    const values = hasMenu({ type }) ? { enum: menu } : {};
    return [key, { description, ...(type === "multi" ? { type: "array", items: values } : values) }];
  });
  return { type: "object", properties: Object.fromEntries(entries) };
}

/** With its benchmark's manifest, a task's schema knows the keys of `env_config` too. */
export function taskSchema(manifest?: Manifest, choices: EnvConfig = {}): Schema {
  const anyConfig = { type: "object", propertyNames: { not: { type: "string", pattern: "^_" } } };
  const properties = described(TASK_KEYS, {
    format: MANIFEST_SECTIONS.format,
    benchmark: { ...line, names: "benchmarks" },
    env_config: { anyOf: [manifest ? envConfig(manifest, choices) : anyConfig, nothing] },
    n_episodes: { type: "integer", minimum: 1, maximum: MOST_EPISODES },
    target: { type: "number" },
    baseline: { type: "number" },
  });
  return {
    description: "How a benchmark or a suite is scored.",
    ...closed({ ...SCHEMA_KEY, ...properties }, ["benchmark", "n_episodes"]),
  };
}
