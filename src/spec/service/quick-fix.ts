import type { Diagnostic, TextRange } from "../../core/diagnostic.ts";
import { isRecord, own } from "../../core/values.ts";
import { isJsonDocument, parseDocument } from "../../document/parse.ts";
import type { ParsedDocument } from "../../document/parsed-document.ts";
import { asEdited, Lines } from "../../document/text.ts";
import { valueAt } from "./schema.ts";
import { spell } from "./spelling.ts";

interface TextEdit {
  range: TextRange;
  text: string;
}

export interface QuickFix {
  title: string;
  diagnostic: Diagnostic;
  edits: TextEdit[];
}

interface Source {
  lines: Lines;
  document: ParsedDocument;
  isJson: boolean;
}

/** Faults of syntax whose suggestion is the very text to write. One fix mends all of a kind, unless it is a guess. */
const SYNTAX_FIXES: Record<string, { title: string; mendsAll: boolean }> = {
  "tab-indent": { title: "Indent with spaces", mendsAll: true },
  "no-break-space": { title: "Indent with plain spaces", mendsAll: true },
  "trailing-comma": { title: "Remove trailing commas", mendsAll: true },
  "json-quotes": { title: "Use double quotes", mendsAll: true },
  "code-fence": { title: "Remove the code fence", mendsAll: true },
  "missing-comma": { title: "Add the comma", mendsAll: false },
  "missing-colon": { title: 'Write ": " after the key', mendsAll: false },
  "decimal-comma": { title: "Use a decimal point", mendsAll: false },
};

function rangeOf({ line, column, endLine, endColumn }: TextRange): TextRange {
  return { line, column, endLine, endColumn };
}

function asEdit(diagnostic: Diagnostic): TextEdit[] {
  return diagnostic.suggestion === undefined ? [] : [{ range: rangeOf(diagnostic), text: diagnostic.suggestion }];
}

function respell({ lines, document, isJson }: Source, diagnostic: Diagnostic): QuickFix | undefined {
  const { suggestion, path, at, within } = diagnostic;
  if (suggestion === undefined || diagnostic.origin) return undefined;
  const holder = valueAt(document.value, path.slice(0, -1));
  const isWord =
    at === "key"
      ? isRecord(holder) && !Object.hasOwn(holder, suggestion)
      : typeof valueAt(document.value, path) === "string";
  const word = document.rangeOf(path, at, within);
  if (!isWord || word.line !== diagnostic.line || word.column !== diagnostic.column) return undefined;
  // Where its place in the text is not known, the range is the whole expression's.
  if (within && word.endColumn - word.column !== within.to - within.from) return undefined;
  const text = within ? suggestion : spell(suggestion, isJson || /["']/.test(lines.text[lines.offsetOf(word)]));
  return { title: `Change to "${suggestion}"`, diagnostic, edits: [{ range: word, text }] };
}

/** Starts the description as the entry's own name, for the author to improve. */
function addDesc({ lines, document, isJson }: Source, diagnostic: Diagnostic): QuickFix | undefined {
  const { path } = diagnostic;
  const entry = valueAt(document.value, path);
  if (!isRecord(entry) || Object.hasOwn(entry, "desc")) return undefined;
  const { line, column } = document.rangeOf(path);
  const first = lines.text[lines.offsetOf({ line, column })];
  if (first === "*") return undefined;
  const pair = `${spell("desc", isJson)}: ${spell(String(path.at(-1)).replaceAll("_", " "), isJson)}`;
  const lineBreak = lines.text.includes("\r\n") ? "\r\n" : "\n";
  const [start, text] =
    first === "{"
      ? [column + 1, Object.keys(entry).length > 0 ? `${pair}, ` : pair]
      : [column, pair + lineBreak + " ".repeat(column - 1)];
  return {
    title: "Add a desc",
    diagnostic,
    edits: [{ range: { line, column: start, endLine: line, endColumn: start }, text }],
  };
}

/** The fixes for those of a text's `diagnostics` that touch the lines of `range`. */
export function quickFixes(
  text: string,
  path: string,
  diagnostics: readonly Diagnostic[],
  range: TextRange,
): QuickFix[] {
  const source = {
    lines: new Lines(asEdited(text)),
    document: parseDocument(text, path),
    isJson: isJsonDocument(text, path),
  };
  const fixes: QuickFix[] = [];
  const mended = new Set<string>();
  for (const diagnostic of diagnostics) {
    const { code, line, endLine } = diagnostic;
    if (line > range.endLine || endLine < range.line || mended.has(code)) continue;
    const syntax = own(SYNTAX_FIXES, code);
    if (!syntax) {
      const fix = code === "missing-desc" ? addDesc(source, diagnostic) : respell(source, diagnostic);
      if (fix) fixes.push(fix);
    } else if (diagnostic.suggestion !== undefined) {
      const alike = syntax.mendsAll ? diagnostics.filter((other) => other.code === code) : [diagnostic];
      fixes.push({ title: syntax.title, diagnostic, edits: alike.flatMap(asEdit) });
      if (syntax.mendsAll) mended.add(code);
    }
  }
  return fixes;
}
