// JSON Schemas of spec and suite files, derived from the grammar. The forms of a clause mirror ../bind/clause.ts.

import { own } from "../../core/values.ts";
import { SPEC, SUITE } from "../grammar.ts";
import { hold } from "../vocabulary/conditions/logic.ts";
import type { Declaration, Fields, ValueType } from "../vocabulary/declaration.ts";
import { CONDITIONS, CONNECTIVES, TERMS } from "../vocabulary/library.ts";
import { isRequired } from "../vocabulary/value-type.ts";
import { describeDeclaration, describeType } from "./describe.ts";
import { MANIFEST_SECTIONS, metricMenu, SCHEMA_KEY } from "./manifest-schema.ts";
import { conditional, reference, type Schema } from "./schema.ts";

const TAGS = ["predicate", "type"];
const ALL_CONDITIONS: readonly Declaration[] = [...CONNECTIVES, ...CONDITIONS];
const nothing: Schema = { type: "null" };
/** Keys whose text is taken from a vocabulary that the grammar does not know. */
const VOCABULARIES: Record<string, string> = {
  default_robot: "robots",
  supported_robots: "robots",
  benchmarks: "benchmarks",
  benchmark: "benchmarks",
  robot: "robots",
};

function mapValues<T>(
  record: Readonly<Record<string, T>>,
  change: (value: T, key: string) => Schema,
): Record<string, Schema> {
  return Object.fromEntries(Object.entries(record).map(([key, value]) => [key, change(value, key)]));
}

function requiredOf(fields: Fields): string[] {
  return Object.keys(fields).filter((key) => isRequired(fields[key]));
}

function wordsOf(declarations: readonly Declaration[]): Schema {
  return { enum: declarations.map(({ name }) => name), meanings: declarations.map(describeDeclaration) };
}

function bareWords(declarations: readonly Declaration[]): Schema[] {
  const bare = declarations.filter(({ args }) => requiredOf(args).length === 0);
  return bare.length > 0 ? [wordsOf(bare)] : [];
}

function shapeOf(type: ValueType, key: string, isFixed: boolean): Schema {
  switch (type.kind) {
    case "number": {
      const { min: minimum, max: maximum, above: exclusiveMinimum, below: exclusiveMaximum } = type;
      return { type: type.integer ? "integer" : "number", minimum, maximum, exclusiveMinimum, exclusiveMaximum };
    }
    case "boolean":
      return { type: "boolean" };
    case "text":
      if (type.orNumber) return { anyOf: [{ type: "string", pattern: "\\S" }, { type: "number" }] };
      return {
        type: "string",
        pattern: type.nonEmpty ? "\\S" : undefined,
        names: own(VOCABULARIES, key),
        not: isFixed ? reference("parameter") : undefined,
      };
    case "choice":
      return { enum: type.values };
    case "name":
      return { type: "string", minLength: 1, names: type.of };
    case "list": {
      const [minItems, maxItems] = [type.length ?? (type.nonEmpty ? 1 : undefined), type.length];
      return { type: "array", items: schemaOf(type.of, key, isFixed), minItems, maxItems, uniqueItems: type.distinct };
    }
    case "either":
      return { anyOf: [shapeOf(type.single, key, isFixed), shapeOf(type.list, key, isFixed)] };
    case "record": {
      const oneOf = type.exactlyOne?.map((name) => ({ required: [name] }));
      return { ...fieldsOf(type.fields, isFixed), additionalProperties: false, oneOf, alternatives: type.exactlyOne };
    }
    case "map":
      return { type: "object", additionalProperties: schemaOf(type.of, key, isFixed) };
    case "variant": {
      const named = tagged(type.options, ["type"], ({ args }) => fieldsOf(args));
      return { anyOf: [{ ...named, required: ["type"] }, ...bareWords(type.options)] };
    }
    case "expression":
      return { anyOf: [{ type: "string", pattern: "\\S", names: "expression" }, { type: "number" }] };
    case "condition":
    case "term":
      return reference(type.kind);
    case "manifest":
      return key === "metric_menu" ? metricMenu([]) : (own<Schema>(MANIFEST_SECTIONS, key) ?? {});
  }
}

function parameterOf(type: ValueType): Schema[] {
  if (type.kind === "either") return parameterOf(type.single);
  if (type.kind === "list") return parameterOf(type.of).length > 0 ? [reference("listParameter")] : [];
  if (type.kind === "number") return [reference("numberParameter")];
  return ["boolean", "text", "choice", "name"].includes(type.kind) ? [reference("parameter")] : [];
}

function schemaOf(type: ValueType, key: string, isInFixed = false): Schema {
  const isFixed = isInFixed || type.fixed === true;
  const mayBeBlank = !isRequired(type) && ["text", "list", "map", "condition"].includes(type.kind);
  const anyOf = [shapeOf(type, key, isFixed), ...(isFixed ? [] : parameterOf(type)), ...(mayBeBlank ? [nothing] : [])];
  const shape = anyOf.length === 1 && !anyOf[0].$ref ? anyOf[0] : { anyOf };
  return { ...shape, description: describeType(type), default: type.default };
}

function fieldsOf(fields: Fields, isFixed = false): Schema {
  const properties = mapValues(fields, (type, key) => schemaOf(type, key, isFixed));
  return { type: "object", properties, required: requiredOf(fields) };
}

/** A map in which one of `tags` names the declaration, beside its arguments and `extra` keys. */
function tagged(
  declarations: readonly Declaration[],
  tags: string[],
  argumentsOf: (declaration: Declaration) => Schema,
  extra: string[] = [],
): Schema {
  const tagsAs = (schema: Schema): Record<string, Schema> => Object.fromEntries(tags.map((tag) => [tag, schema]));
  return {
    type: "object",
    properties: tagsAs({ ...wordsOf(declarations), description: "Which one it is. Its arguments go beside this key." }),
    allOf: declarations.map((declaration) =>
      conditional(
        { properties: tagsAs({ const: declaration.name }), required: tags.length === 1 ? tags : undefined },
        {
          allOf: [argumentsOf(declaration)],
          propertyNames: { enum: [...new Set([...tags, ...Object.keys(declaration.args), ...extra])] },
        },
      ),
    ),
  };
}

function isAlsoTerm({ name }: Declaration): boolean {
  return TERMS.some((term) => term.name === name);
}

/** Where its schemas are defined. A condition may share its name with a term. */
function keyOf(declaration: Declaration): string {
  return ALL_CONDITIONS.includes(declaration) && isAlsoTerm(declaration)
    ? `${declaration.name}.condition`
    : declaration.name;
}

function namedArguments(declaration: Declaration): Schema {
  return reference(`${keyOf(declaration)}.named`);
}

/** What follows `name:`. */
function callOf(declaration: Declaration): Schema {
  const description = describeDeclaration(declaration);
  const entries = Object.entries(declaration.args);
  const items = entries.map(([key, type]) => ({ title: key, ...schemaOf(type, key) }));
  if (declaration.name === hold.name) return { description, anyOf: [reference("held")] };
  if (CONNECTIVES.some(({ name }) => name === declaration.name)) {
    const other =
      entries[0][1].kind === "list" ? nothing : { type: "array", items: items[0], minItems: 1, maxItems: 1 };
    return { description, anyOf: [items[0], other] };
  }
  const minItems = entries.findLastIndex(([, type]) => isRequired(type)) + 1;
  const positional = { type: "array", items: items.length > 0 ? items : undefined, minItems, maxItems: items.length };
  const named = {
    allOf: [namedArguments(declaration)],
    propertyNames: entries.length > 0 ? { enum: Object.keys(declaration.args) } : { not: {} },
  };
  const isLone = minItems <= 1 && entries.length > 0 && !["list", "condition", "term"].includes(entries[0][1].kind);
  return {
    description,
    anyOf: [positional, named, ...(isLone ? [items[0]] : []), ...(minItems === 0 ? [nothing] : [])],
  };
}

/** The maps that write one of `declarations`, or else a key of `instead`, with the keys of `beside`. */
function clauseOf(
  declarations: readonly Declaration[],
  instead: Record<string, Schema> = {},
  beside: Record<string, Schema> = {},
): Schema {
  const calls = Object.fromEntries(declarations.map((each) => [each.name, reference(keyOf(each))]));
  return {
    type: "object",
    properties: beside,
    alternatives: [...TAGS, ...Object.keys(calls), ...Object.keys(instead)],
    ...conditional(
      { anyOf: TAGS.map((tag) => ({ required: [tag] })) },
      tagged(declarations, TAGS, namedArguments, Object.keys(beside)),
      {
        properties: {
          ...beside,
          ...instead,
          ...calls,
          type: { description: "Names it, with its arguments beside this key." },
        },
        additionalProperties: false,
      },
    ),
  };
}

function definitions(): Record<string, Schema> {
  const all = [...TERMS, ...ALL_CONDITIONS];
  const paid = [...TERMS, ...ALL_CONDITIONS.filter((each) => !isAlsoTerm(each))];
  const parameter = { type: "string", pattern: "^\\$\\S+$" };
  const { steps, condition } = fieldsOf(hold.args).properties ?? {};
  const wrapped = { description: "A reward term.", anyOf: [reference("term")] };
  return {
    parameter: { ...parameter, names: "parameters" },
    numberParameter: { ...parameter, names: "number-parameters" },
    listParameter: { ...parameter, names: "list-parameters" },
    condition: { anyOf: [clauseOf(ALL_CONDITIONS), ...bareWords(CONDITIONS)] },
    held: { ...clauseOf(ALL_CONDITIONS, { condition }, { steps }), required: ["steps"] },
    term: { anyOf: [clauseOf(paid, { term: wrapped }), ...bareWords(paid)] },
    ...Object.fromEntries(all.map((declaration) => [keyOf(declaration), callOf(declaration)])),
    ...Object.fromEntries(all.map((each) => [`${keyOf(each)}.named`, fieldsOf(each.args)])),
  };
}

function fileSchema(type: ValueType): Schema {
  const schema = schemaOf(type, "");
  return { ...schema, properties: { ...SCHEMA_KEY, ...schema.properties }, definitions: definitions() };
}

export const SPEC_SCHEMA = fileSchema(SPEC);
export const SUITE_SCHEMA = fileSchema(SUITE);
