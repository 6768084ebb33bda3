import { type Document, isCollection, isScalar, visit } from "yaml";
import { composeDocuments } from "./compose.ts";
import { type Fault, moveFault } from "./fault.ts";
import { addColon, alignLine, closeLine, dropBlock, dropValue, type LineRepair } from "./line-repairs.ts";
import { neighbourLine, repairIndentation } from "./repair-indentation.ts";
import { applyEdits, type EditedText, Lines } from "./text.ts";

/** Each guess costs a parse, so the guesses at one text are bounded in number and in characters. */
const MOST_GUESSES = 100;
const MOST_GUESSED_CHARACTERS = 1024 * 1024;

interface Reading {
  source: EditedText;
  lines: Lines;
  documents: Document.Parsed[];
  /** The first error. `firstLine` is where the quote or bracket around it opens, or else its own line. */
  trouble?: { message: string; offset: number; line: number; firstLine: number };
}

function read(source: EditedText): Reading {
  const lines = new Lines(source.text);
  const documents = composeDocuments(source.text);
  const [{ errors, contents }] = documents;
  if (errors.length === 0) return { source, lines, documents };
  const error = errors.reduce((first, other) => (other.pos[0] < first.pos[0] ? other : first));
  const offset = Math.min(error.pos[0], source.text.length);
  let start = offset;
  visit(contents, (_, node) => {
    const delimited = isScalar(node) ? node.type?.startsWith("QUOTE") : isCollection(node) && node.flow;
    const range = isScalar(node) || isCollection(node) ? node.range : undefined;
    if (delimited && range && range[0] <= offset && offset <= range[2]) start = Math.min(start, range[0]);
  });
  // An error about a whole entry is placed at the end of the one before.
  const line = lines.lineAt(offset + Math.max(0, source.text.slice(offset).search(/\S/)));
  const message = `${error.message.slice(0, 200)}.`;
  return {
    source,
    lines,
    documents,
    trouble: { message, offset, line, firstLine: start < offset ? lines.lineAt(start) : line },
  };
}

/** The gentlest first. */
function* guesses(lines: Lines, { message, line, firstLine }: NonNullable<Reading["trouble"]>): Generator<LineRepair> {
  const [before, after] = [neighbourLine(lines, line, -1) ?? line, neighbourLine(lines, line, 1) ?? line];
  for (const suspect of new Set([firstLine, line, before])) yield* closeLine(lines, suspect);
  yield* addColon(lines, line);
  if (firstLine === line) for (const suspect of new Set([line, after, before])) yield* alignLine(lines, suspect);
  yield* dropValue(lines, firstLine, message);
  yield* dropBlock(lines, firstLine, message);
}

/**
 * Reads a text that may be half typed. At each error it tries small repairs of the lines nearby, reports the one that
 * lets the parser go on, and continues. The faults are placed in the original text.
 */
export function readYaml(original: EditedText): { source: EditedText; document: Document.Parsed; faults: Fault[] } {
  let faults: Fault[] = [];
  let reading = read(original);
  if (reading.trouble || /^ *\u00a0[ \u00a0]*(- |\w+:)/m.test(original.text)) {
    const repair = repairIndentation(reading.lines);
    faults = repair.faults.map((fault) => moveFault(fault, original.original));
    if (faults.length > 0) reading = read(applyEdits(original, repair.edits));
  }

  let guessesLeft = Math.min(MOST_GUESSES, Math.ceil(MOST_GUESSED_CHARACTERS / original.text.length));
  while (reading.trouble) {
    const { source, lines, trouble } = reading;
    let best: { reading: Reading; fault: Fault } | undefined;
    for (const { fault, edit } of guesses(lines, trouble)) {
      if (guessesLeft-- <= 0) break;
      const next = read(applyEdits(source, [edit]));
      const reached = next.trouble?.firstLine ?? Number.POSITIVE_INFINITY;
      const mended = Math.max(trouble.firstLine, lines.lineAt(edit.from));
      // An error on the very next line may be of this guess's making, so a better one is still sought.
      const isClear = reached > (neighbourLine(lines, mended, 1) ?? mended);
      if (isClear || (reached > mended && !best)) best = { reading: next, fault };
      if (isClear) break;
    }
    const guessed = { from: lines.spanOf(trouble.firstLine).from, to: source.text.length };
    const span = { from: trouble.offset, to: Math.min(trouble.offset + 1, source.text.length) };
    const fault = best?.fault ?? { ...span, code: "syntax", message: trouble.message, guessed, losesKeys: true };
    faults.push(moveFault(fault, source.original));
    if (!best) break;
    reading = best.reading;
  }

  const { source, documents } = reading;
  const others = reading.trouble ? [] : oddities(documents).map((fault) => moveFault(fault, source.original));
  return { source, document: documents[0], faults: faults.concat(others) };
}

/** What YAML allows and these files do not. */
function oddities([first, ...rest]: Document.Parsed[]): Fault[] {
  const faults: Fault[] = first.warnings
    .filter(({ code }) => code === "TAG_RESOLVE_FAILED" || code === "BAD_COLLECTION_TYPE")
    .map(({ pos: [from, to] }) => ({ from, to, code: "unknown-tag", message: "This tag cannot be used here." }));
  const second = rest.find(({ contents, errors }) => errors.length > 0 || !isScalar(contents) || contents.source);
  if (second) {
    const [from] = second.range;
    faults.push({
      from,
      to: from + 1,
      code: "several-documents",
      message: "A file holds one document. Remove this ---.",
    });
  }
  return faults;
}
