import { type Document, isCollection, isScalar, visit } from "yaml";
import { composeDocuments } from "./compose.ts";
import { type Fault, moveFault } from "./fault.ts";
import { neighbourLine, repairIndentation } from "./repair/indentation.ts";
import { addColon, alignLine, closeLine, dropBlock, dropValue, type LineRepair } from "./repair/lines.ts";
import { applyEdits, type EditedText, Lines } from "./text.ts";

/** Each guess costs a parse, so the guesses at one text are bounded. Costs are in characters parsed. */
const GUESS_BUDGET = 1_000_000;
const LEAST_GUESS_COST = 8000;
const ERROR_COST = 50;

/** The parser's first error. */
interface Trouble {
  message: string;
  offset: number;
  line: number;
  /** Where the quote or bracket around it opens, or else `line`. */
  firstLine: number;
}

interface Reading {
  source: EditedText;
  lines: Lines;
  documents: Document.Parsed[];
  trouble?: Trouble;
}

interface Guess {
  reading: Reading;
  fault: Fault;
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

function errorCount({ documents }: Reading): number {
  return documents[0].errors.length;
}

function hasTabError({ documents }: Reading): boolean {
  return documents[0].errors.some(({ code }) => code === "TAB_AS_INDENT");
}

/** Guesses that keep all the text. */
function* gentleGuesses(lines: Lines, { line, firstLine }: Trouble): Generator<LineRepair> {
  const [before, after] = [neighbourLine(lines, line, -1) ?? line, neighbourLine(lines, line, 1) ?? line];
  for (const suspect of new Set([firstLine, line, before])) yield* closeLine(lines, suspect);
  yield* addColon(lines, line);
  if (firstLine === line) for (const suspect of new Set([line, after, before])) yield* alignLine(lines, suspect);
}

/** The guess that lets the parser go furthest. Text is dropped only where nothing else gets it past the line. */
function bestGuess({ source, lines }: Reading, trouble: Trouble, budget: { left: number }): Guess | undefined {
  const { firstLine, message } = trouble;
  let best: Guess | undefined;
  let furthest = firstLine;
  for (const guesses of [
    gentleGuesses(lines, trouble),
    dropValue(lines, firstLine, message),
    dropBlock(lines, firstLine, message),
  ]) {
    for (const { fault, edit } of guesses) {
      if (budget.left <= 0) return best;
      const reading = read(applyEdits(source, [edit]));
      if (!reading.trouble) return { reading, fault };
      budget.left -= Math.max(LEAST_GUESS_COST, source.text.length + ERROR_COST * errorCount(reading));
      if (reading.trouble.firstLine <= Math.max(furthest, lines.lineAt(edit.from))) continue;
      [best, furthest] = [{ reading, fault }, reading.trouble.firstLine];
    }
    if (best) break;
  }
  return best;
}

/**
 * Reads a text that may be half typed. At each error it tries small repairs of the lines nearby, reports the one that
 * lets the parser go on, and continues. The faults are placed in the original text.
 */
export function readYaml(original: EditedText): { source: EditedText; document: Document.Parsed; faults: Fault[] } {
  let faults: Fault[] = [];
  let reading = read(original);
  const hasNoBreakIndent = /^ *\u00a0[ \u00a0]*(- |\w+:)/m.test(original.text);
  const repair = reading.trouble || hasNoBreakIndent ? repairIndentation(reading.lines) : undefined;
  const spaced = repair?.edits.length ? read(applyEdits(original, repair.edits)) : undefined;
  // Between brackets and in long texts tabs are legal, and the trouble lies elsewhere.
  if (repair && spaced && (hasNoBreakIndent || errorCount(spaced) < errorCount(reading) || hasTabError(reading))) {
    faults = repair.faults.map((fault) => moveFault(fault, original.original));
    reading = spaced;
  }

  const budget = { left: GUESS_BUDGET };
  while (reading.trouble) {
    const { source, lines, trouble } = reading;
    const best = bestGuess(reading, trouble, budget);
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
