import type { Path, TextRange } from "../../core/diagnostic.ts";
import { isJsonDocument, parseDocument } from "../../document/parse.ts";
import type { Place } from "../../document/parsed-document.ts";
import { asEdited, Lines, type Position } from "../../document/text.ts";

/** Stands in for the word being typed, so that the reader says where that is, however little of it exists. */
export const MARK = "benchwright_cursor";
const WORD_BREAK = /[\s,:[\]{}"'#]/;

export interface Cursor extends Place {
  /** The document, with a mark in place of the word. */
  document: unknown;
  /** The word, and its closing quote if it has one. */
  range: TextRange;
  isJson: boolean;
  /** Whether it stands between brackets or braces. */
  inFlow: boolean;
  /** The quote that opens the word, or "". */
  quote: string;
  /** The text of its line on each side of the word and its quotes. */
  before: string;
  after: string;
}

export function findMark(
  value: unknown,
  path: Path,
  isMark = (text: string): boolean => text === MARK,
): Place | undefined {
  if (typeof value === "string" && isMark(value)) return { path, at: "value" };
  if (typeof value !== "object" || value === null) return undefined;
  for (const [key, child] of Array.isArray(value) ? value.entries() : Object.entries(value)) {
    const place: Place | undefined =
      key === MARK ? { path: [...path, key], at: "key" } : findMark(child, [...path, key], isMark);
    if (place) return place;
  }
  return undefined;
}

/** What is being typed at a position. Nothing in a comment, or amid a longer text. */
export function cursorAt(source: string, file: string, position: Position): Cursor | undefined {
  const lines = new Lines(asEdited(source));
  const { text } = lines;
  const line = lines.spanOf(position.line);
  let from = lines.offsetOf(position);
  let to = from;
  while (from > line.from && !WORD_BREAK.test(text[from - 1])) from--;
  while (to < line.to && !WORD_BREAK.test(text[to])) to++;
  const quote = /^["']$/.test(text[from - 1] ?? "") ? text[from - 1] : "";
  if (quote !== "" && text[to] === quote) to++;

  const marked = new Lines(text.slice(0, from) + MARK + quote + text.slice(to));
  const parsed = parseDocument(marked.text, file);
  const place = findMark(parsed.value, []);
  if (!place) return undefined;
  const isJson = isJsonDocument(text, file);
  const holder = parsed.rangeOf(place.path.slice(0, -1));
  return {
    ...place,
    document: parsed.value,
    range: lines.rangeOf({ from, to }),
    isJson,
    inFlow: isJson || /[[{]/.test(marked.text[marked.offsetOf(holder)]),
    quote,
    before: text.slice(line.from, from - quote.length),
    after: text.slice(to, line.to),
  };
}
