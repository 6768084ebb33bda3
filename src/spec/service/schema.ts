import type { Path } from "../../core/diagnostic.ts";
import { isRecord, own } from "../../core/values.ts";

/** The part of JSON Schema (draft 7) that describes our files. Completion and hover read the same schemas that are published. */
export interface Schema {
  $ref?: string;
  definitions?: Record<string, Schema>;
  title?: string;
  description?: string;
  default?: unknown;
  type?: string;
  const?: unknown;
  enum?: readonly unknown[];
  pattern?: string;
  minLength?: number;
  minimum?: number;
  maximum?: number;
  exclusiveMinimum?: number;
  exclusiveMaximum?: number;
  properties?: Record<string, Schema>;
  additionalProperties?: Schema | false;
  propertyNames?: Schema;
  required?: readonly string[];
  items?: Schema | Schema[];
  minItems?: number;
  maxItems?: number;
  uniqueItems?: boolean;
  allOf?: Schema[];
  anyOf?: Schema[];
  oneOf?: Schema[];
  not?: Schema;
  if?: Schema;
  then?: Schema;
  else?: Schema;
  /** Ours, and not published: the vocabulary that this word is taken from, such as the scene's joints. */
  names?: string;
  /** Ours, and not published: a description for each value of `enum`. */
  meanings?: readonly string[];
  /** Ours, and not published: keys of which no second is offered. */
  alternatives?: readonly string[];
}

export function reference(name: string): Schema {
  return { $ref: `#/definitions/${name}` };
}

export function conditional(test: Schema, passed: Schema, failed?: Schema): Schema {
  // biome-ignore lint/suspicious/noThenProperty: JSON Schema names it so.
  return { if: test, then: passed, ...(failed && { else: failed }) };
}

/** Enough of validation for the tests that our schemas put under `if`. */
function passes(test: Schema, value: unknown): boolean {
  if (test.const !== undefined) return value === test.const;
  if (test.enum) return test.enum.includes(value);
  if (test.anyOf) return test.anyOf.some((option) => passes(option, value));
  if (test.not) return !passes(test.not, value);
  if (!isRecord(value)) return false;
  const holds = ([key, inner]: [string, Schema]): boolean => !Object.hasOwn(value, key) || passes(inner, value[key]);
  return (
    (test.required ?? []).every((key) => Object.hasOwn(value, key)) &&
    Object.entries(test.properties ?? {}).every(holds)
  );
}

/** `schema` and all that it refers to or branches into for this value, outermost first. */
export function applicable(root: Schema, schema: Schema, value: unknown): Schema[] {
  const inner = [
    schema.$ref === undefined ? undefined : root.definitions?.[schema.$ref.slice(schema.$ref.lastIndexOf("/") + 1)],
    ...(schema.allOf ?? []),
    ...(schema.anyOf ?? []),
    schema.if && (passes(schema.if, value) ? schema.then : schema.else),
  ];
  return [schema, ...inner.flatMap((each) => (each ? applicable(root, each, value) : []))];
}

export function childOf(value: unknown, step: string | number): unknown {
  if (Array.isArray(value)) return value[Number(step)];
  return isRecord(value) ? own(value, String(step)) : undefined;
}

export function valueAt(value: unknown, path: Path): unknown {
  return path.reduce(childOf, value);
}

function childSchema(
  { items, properties = {}, additionalProperties }: Schema,
  step: string | number,
): Schema | undefined {
  if (typeof step === "number") return Array.isArray(items) ? items[step] : items;
  return own(properties, step) ?? (additionalProperties || undefined);
}

/** The schemas that describe what stands at `path` in `document`. */
export function schemasAt(root: Schema, document: unknown, path: Path): Schema[] {
  let value = document;
  let schemas = applicable(root, root, value);
  for (const step of path) {
    const child = childOf(value, step);
    const children = schemas.flatMap((schema) => childSchema(schema, step) ?? []);
    schemas = [...new Set(children.flatMap((schema) => applicable(root, schema, child)))];
    value = child;
  }
  return schemas;
}
