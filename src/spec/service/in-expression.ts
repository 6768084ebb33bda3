// Completion and hover inside the text of an expression.
import type { Path, TextRange } from "../../core/diagnostic.ts";
import { parseDocument } from "../../document/parse.ts";
import { asEdited, Lines, type Position } from "../../document/text.ts";
import type { NameKind } from "../../env/scene/names.ts";
import { quantityCalled, WORDS } from "../expression/library.ts";
import { kindAt, signatureOf } from "../expression/value.ts";
import { type EditedFile, schemaOfFile } from "./context.ts";
import { findMark, MARK } from "./cursor.ts";
import { schemasAt, valueAt } from "./schema.ts";
import { wordsOf } from "./vocabulary.ts";

/** A word that may stand at the cursor. */
export interface ExpressionWord {
  label: string;
  kind: "predicate" | "name" | "parameter" | "value";
  /** Plain text. */
  detail?: string;
  /** Markdown. */
  documentation?: string;
  /** Whether arguments must follow it. */
  isCalled?: boolean;
}

export interface ExpressionCursor {
  /** The word at the cursor, as far as it is typed. */
  word: string;
  range: TextRange;
  /** The rest of its line. */
  after: string;
  words: ExpressionWord[];
}

/** The characters of a word: among a quantity's arguments, and elsewhere. */
const [NAME_PART, WORD_PART] = [/[^\s,()'"\\{}[\]]/, /[\p{L}\p{N}_$]/u];
const LOGIC = {
  and: "Both hold. Its margin is the lesser of theirs.",
  or: "At least one holds. Its margin is the greater of theirs.",
  not: "The condition does not hold. Its margin is negated.",
};

/** The kind of name that follows `before`, where that ends among the arguments of a quantity. */
function nameKindAfter(before: string): NameKind | undefined {
  const open = before.lastIndexOf("(");
  const inside = before.slice(open + 1);
  if (open < 0 || inside.includes(")")) return undefined;
  const quantity = quantityCalled(before.slice(0, open).trimEnd().split(/\W/).at(-1) ?? "");
  return quantity && kindAt(quantity, inside.split(",").length - 1);
}

function wordsAfter(before: string, file: EditedFile, document: unknown, path: Path): ExpressionWord[] {
  const from = (vocabulary: string, kind: ExpressionWord["kind"]): ExpressionWord[] =>
    wordsOf(vocabulary, file, document, path).map(({ value, detail }) => ({ label: String(value), kind, detail }));
  const nameKind = nameKindAfter(before);
  if (nameKind) return [...from(nameKind, "name"), ...from("parameters", "parameter")];
  if (/[)\]\p{L}]\.$/u.test(before.slice(-3)))
    return ["x", "y", "z", "w", "xy"].map((label) => ({ label, kind: "value" }));
  const references = ["number-parameters", "parameters", "list-parameters"].flatMap((kind) => from(kind, "parameter"));
  return [
    ...WORDS.map(
      (declared): ExpressionWord => ({
        label: declared.name,
        kind: "predicate",
        documentation: `\`${signatureOf(declared)}\`\n\n${declared.desc}`,
        isCalled: Object.keys(declared.takes).some((key) => !key.endsWith("?")),
      }),
    ),
    ...Object.entries(LOGIC).map(([label, documentation]): ExpressionWord => ({ label, kind: "value", documentation })),
    ...new Map(references.map((word) => [word.label, word])).values(),
  ];
}

/** What may stand at a position, if that is inside an expression. */
export function expressionCursorAt(file: EditedFile, position: Position): ExpressionCursor | undefined {
  if (!file.text.includes("expr")) return undefined;
  const lines = new Lines(asEdited(file.text));
  const { text } = lines;
  const offset = lines.offsetOf(position);
  const document = parseDocument(text.slice(0, offset) + MARK + text.slice(offset), file.path).value;
  const place = findMark(document, [], (word) => word.includes(MARK));
  if (place?.at !== "value") return undefined;
  const { path } = place;
  if (!schemasAt(schemaOfFile(file, document), document, path).some(({ names }) => names === "expression"))
    return undefined;

  const [before] = String(valueAt(document, path)).split(MARK);
  const part = nameKindAfter(before) ? NAME_PART : WORD_PART;
  let [typed, to] = [0, offset];
  while (typed < before.length && part.test(before[before.length - typed - 1])) typed++;
  while (to < text.length && part.test(text[to])) to++;
  return {
    word: text.slice(offset - typed, to),
    range: lines.rangeOf({ from: offset - typed, to }),
    after: text.slice(to, lines.spanOf(position.line).to),
    words: wordsAfter(before.slice(0, before.length - typed), file, document, path),
  };
}
