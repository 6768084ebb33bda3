import type { TextRange } from "../../core/diagnostic.ts";
import type { Position } from "../../document/text.ts";

/** The editor cuts a range at the end of its line. */
const PAST_ANY_END = 10_000;

/** A fault in a model has a start but no end, so it covers the rest of its line. */
export function restOfLine({ line, column }: Position): TextRange {
  return { line, column, endLine: line, endColumn: column + PAST_ANY_END };
}
