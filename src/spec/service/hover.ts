import type { TextRange } from "../../core/diagnostic.ts";
import { escapeMarkdown } from "../../core/escape-markdown.ts";
import { parseDocument } from "../../document/parse.ts";
import type { Position } from "../../document/text.ts";
import { type EditedFile, schemaOfFile } from "./context.ts";
import { expressionCursorAt } from "./in-expression.ts";
import { schemasAt, valueAt } from "./schema.ts";
import { wordsOf } from "./vocabulary.ts";

export interface Hover {
  markdown: string;
  range: TextRange;
}

/** What the key or word at a position means, with its unit. */
export function hover(file: EditedFile, position: Position): Hover | undefined {
  const inExpression = expressionCursorAt(file, position);
  if (inExpression) {
    const { label, detail, documentation } = inExpression.words.find(({ label }) => label === inExpression.word) ?? {};
    const markdown = documentation ?? (detail && escapeMarkdown(`${label}: ${detail}`));
    return markdown ? { markdown, range: inExpression.range } : undefined;
  }
  const document = parseDocument(file.text, file.path);
  const place = document.placeAt(position);
  if (!place) return undefined;
  const { path, at } = place;
  const value = valueAt(document.value, path);
  if (at === "value" && typeof value === "object") return undefined;

  const schemas = schemasAt(schemaOfFile(file, document.value), document.value, path);
  const meaning =
    at === "value" ? schemas.flatMap((schema) => schema.meanings?.[schema.enum?.indexOf(value) ?? -1] ?? []) : [];
  const described =
    (at === "value" && schemas.find(({ title }) => title)) || schemas.find(({ description }) => description);
  const isUsers = (file.kind === "task" && path.length > 1) || (file.kind === "study" && path.length > 3);
  const about = isUsers ? escapeMarkdown(described?.description ?? "") : described?.description;
  const word = schemas
    .flatMap(({ names }) => (names && at === "value" ? wordsOf(names, file, document.value, path) : []))
    .find((each) => each.value === value);

  const markdown = [
    word?.detail && escapeMarkdown(`${value}: ${word.detail}`),
    meaning[0] ?? (described?.title ? `\`${described.title}\`: ${about}` : about),
  ]
    .filter(Boolean)
    .join("\n\n");
  return markdown === "" ? undefined : { markdown, range: document.rangeOf(path, at) };
}
