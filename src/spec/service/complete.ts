import type { Path, TextRange } from "../../core/diagnostic.ts";
import { isRecord } from "../../core/values.ts";
import type { Position } from "../../document/text.ts";
import type { Scalar } from "../../manifest/manifest.ts";
import { type EditedFile, schemaOfFile } from "./context.ts";
import { type Cursor, cursorAt } from "./cursor.ts";
import { type ExpressionCursor, expressionCursorAt } from "./in-expression.ts";
import { applicable, type Schema, schemasAt, valueAt } from "./schema.ts";
import { spell } from "./spelling.ts";
import { wordsOf } from "./vocabulary.ts";

export interface Completion {
  label: string;
  kind: "key" | "predicate" | "name" | "parameter" | "value";
  /** Plain text. */
  detail?: string;
  /** Markdown. */
  documentation?: string;
  /** Replaces `range`. In the snippet syntax of LSP and Monaco; later lines are indented from the cursor's line. */
  snippet: string;
  range: TextRange;
}

interface Request {
  file: EditedFile;
  cursor: Cursor;
  root: Schema;
}

function literal(text: string): string {
  return text.replace(/[\\$}]/g, "\\$&");
}

/** The word as it continues from the quote that is already typed, if one is. */
function written(value: Scalar, { quote, isJson }: Cursor): string {
  if (quote === "'") return literal(`${String(value).replaceAll("'", "''")}'`);
  return literal(quote === '"' ? JSON.stringify(String(value)).slice(1) : spell(value, isJson));
}

function argumentsSnippet({ root, cursor }: Request, { items, minItems = 0 }: Schema): string {
  const stops = (Array.isArray(items) ? items : []).slice(0, minItems).map((item, index) => {
    const stop = `\${${index + 1}:${item.title}}`;
    const { type } = applicable(root, item, undefined).find((schema) => schema.type) ?? {};
    if (type === "array") return `[${stop}]`;
    return cursor.isJson && type === "string" ? `"${stop}"` : stop;
  });
  return `[${stops.join(", ") || "$1"}]`;
}

/** What follows a key's colon. */
function valueSnippet(request: Request, schemas: Schema[], inFlow: boolean): string {
  if (schemas.some(({ names }) => names === "expression")) return ' "$1"';
  const shape = schemas.find((schema) => schema.type || schema.enum);
  if (shape?.type === "array" && Array.isArray(shape.items)) return ` ${argumentsSnippet(request, shape)}`;
  const { before } = request.cursor;
  const nextLine = `\n${" ".repeat(before.trimStart().length + 2)}`;
  if (shape?.type === "object") return inFlow ? " {$1}" : `${nextLine}$1`;
  if (shape?.type !== "array") return " $1";
  const items = applicable(request.root, (shape.items ?? {}) as Schema, undefined);
  return !inFlow && items.some(({ type }) => type === "object") ? `${nextLine}- $1` : " [$1]";
}

/** The keys that the map at `path` lacks. `needsBraces` is for a map that is yet to be opened, where a block cannot be. */
function keyCompletions(request: Request, path: Path, needsBraces: boolean): Completion[] {
  const { file, cursor, root } = request;
  const { document, range, after, inFlow } = cursor;
  const schemas = schemasAt(root, document, path);
  const keys = new Map<string, { own: Schema[]; detail?: string }>();
  for (const { properties = {}, propertyNames } of schemas) {
    for (const [key, schema] of Object.entries(properties))
      keys.set(key, { own: [...(keys.get(key)?.own ?? []), ...applicable(root, schema, undefined)] });
    for (const { value, detail } of propertyNames?.names ? wordsOf(propertyNames.names, file, document, path) : [])
      keys.set(String(value), { own: schemasAt(root, document, [...path, String(value)]), detail });
  }
  const present = valueAt(document, path);
  const has = (key: string): boolean => isRecord(present) && Object.hasOwn(present, key);
  const closedKeys = new Set(schemas.flatMap(({ alternatives = [] }) => (alternatives.some(has) ? alternatives : [])));
  const isClosed = (key: string): boolean =>
    key === "$schema" || closedKeys.has(key) || schemas.some(({ properties }) => properties?.[key]?.type === "null");

  return [...keys].flatMap(([key, { own, detail }]): Completion | [] => {
    if (has(key) || isClosed(key)) return [];
    const entry =
      written(key, cursor) + (/^\s*:/.test(after) ? "" : `:${valueSnippet(request, own, inFlow || needsBraces)}`);
    return {
      label: key,
      kind: own[0]?.$ref ? "predicate" : "key",
      detail,
      documentation: own.find((schema) => schema.description)?.description,
      snippet: needsBraces ? `{ ${entry} }` : entry,
      range,
    };
  });
}

function valueCompletions({ file, cursor, root }: Request): Completion[] {
  const { document, path, range, quote } = cursor;
  const completions: Completion[] = [];
  const offer = (value: Scalar, more: Pick<Completion, "kind" | "detail" | "documentation">): void => {
    if (quote === "" || typeof value === "string")
      completions.push({ label: String(value), ...more, snippet: written(value, cursor), range });
  };
  const schemas = schemasAt(root, document, path);
  const isAnyScalar = schemas.some(({ type }) => type === "number") && schemas.some(({ type }) => type === "boolean");
  for (const { enum: values = [], meanings, type, names } of schemas) {
    for (const [index, value] of values.entries())
      offer(value as Scalar, { kind: meanings ? "predicate" : "value", documentation: meanings?.[index] });
    if (type === "boolean" && !isAnyScalar) for (const value of [true, false]) offer(value, { kind: "value" });
    for (const { value, detail } of names ? wordsOf(names, file, document, path) : [])
      offer(value, { kind: names?.endsWith("parameters") ? "parameter" : "name", detail });
  }
  return completions;
}

function expressionCompletions({ words, range, after }: ExpressionCursor): Completion[] {
  return words.map(({ isCalled, ...word }) => {
    const text = literal(word.label);
    return { ...word, snippet: isCalled && !after.startsWith("(") ? `${text}($1)` : text, range };
  });
}

/** What may be written at a position. The editor filters them by what is typed so far. */
export function complete(file: EditedFile, position: Position): Completion[] {
  const inExpression = expressionCursorAt(file, position);
  if (inExpression) return expressionCompletions(inExpression);
  const cursor = cursorAt(file.text, file.path, position);
  if (!cursor) return [];
  const request = { file, cursor, root: schemaOfFile(file, cursor.document) };
  if (cursor.at === "key") return keyCompletions(request, cursor.path.slice(0, -1), false);

  // A lone word may be a value, or the first key of a map.
  const opensBlock = !cursor.inFlow && /^\s*(- +)*$/.test(cursor.before);
  const values = valueCompletions(request);
  const mayOpenMap = opensBlock || (cursor.quote === "" && !values.some(({ kind }) => kind === "name"));
  const keys = mayOpenMap ? keyCompletions(request, cursor.path, !opensBlock) : [];
  const byLabel = new Map<string, Completion>();
  for (const completion of [...values, ...keys]) byLabel.set(completion.label, completion);
  return [...byLabel.values()];
}
