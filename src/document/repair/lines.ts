import type { Fault } from "../fault.ts";
import type { Edit, Lines, Span } from "../text.ts";
import { contentColumn, indentOf, neighbourLine } from "./indentation.ts";

/** One guess at what is wrong with a line of YAML. */
export interface LineRepair {
  fault: Fault;
  edit: Edit;
}

const CLOSERS: Readonly<Record<string, string>> = { "[": "]", "{": "}" };
const KEY = /^("[^"]*"|'[^']*'|[^\s"'[{#][^:#]*):([ \t]+|$)/;

/** The quote and brackets that `content` leaves open, innermost last, and where it ends without its comment. */
function leftOpen(content: string): { open: number[]; end: number } {
  const open: number[] = [];
  let previous = ":";
  let end = 0;
  for (let index = 0; index < content.length; index++) {
    const character = content[index];
    const innermost = content[open.at(-1) ?? -1];
    if (innermost === '"' || innermost === "'") {
      if (character === "\\" && innermost === '"') index++;
      else if (character === innermost) open.pop();
    } else if (character === "#" && content[index - 1] === " ") break;
    else if (`"'[{`.includes(character) && ":,[{".includes(previous)) open.push(index);
    else if (character === CLOSERS[innermost]) open.pop();
    if (character !== " ") [previous, end] = [character, Math.min(index + 1, content.length)];
  }
  return { open, end };
}

function repair(span: Span, message: string, edit: Edit, more: Partial<Fault> = {}): LineRepair {
  return { fault: { ...span, code: "syntax", message, guessed: span, ...more }, edit };
}

function contentOf(lines: Lines, line: number): Span & { content: string } {
  const text = lines.textOf(line).trimEnd();
  const content = text.slice(contentColumn(text));
  const to = lines.spanOf(line).from + text.length;
  return { from: to - content.length, to, content };
}

export function* closeLine(lines: Lines, line: number): Generator<LineRepair> {
  const { from, content } = contentOf(lines, line);
  const { open, end } = leftOpen(content);
  if (open.length === 0) return;
  const innermost = open[open.length - 1];
  const opener = content[innermost];
  const closers = open.map((index) => CLOSERS[content[index]] ?? content[index]).reverse();
  const message = `This ${opener in CLOSERS ? opener : "quote"} is never closed. Add the ${closers[0]}.`;
  const span = { from: from + innermost, to: from + innermost + 1 };
  // In `{low: [0, 1}` only the inner bracket is missing.
  const beforeClosers = innermost + content.slice(innermost, end).search(/(?<![ \]}])[ \]}]*$/);
  for (const [at, text] of [
    ...(open.length > 1 && beforeClosers < end ? [[from + beforeClosers, closers[0]] as const] : []),
    [from + end, closers.join("")] as const,
  ])
    yield repair(span, message, { from: at, to: at, text }, { guessed: { from: at, to: at } });
}

export function* addColon(lines: Lines, line: number): Generator<LineRepair> {
  const { from, content } = contentOf(lines, line);
  const match = KEY.test(content) ? null : /^([\p{L}\p{N}_$-]+)(:\s*|\s*[=：]\s*|\s+|$)/u.exec(content);
  if (!match) return;
  const [head, key, separator] = match;
  const cause =
    separator[0] === ":" ? "A plain space is missing after this key's colon." : "A colon is missing after this key.";
  const message = separator.includes("\u00a0") ? `${cause} There is a no-break space.` : cause;
  const edit = { from: from + key.length, to: from + head.length, text: ": " };
  yield repair({ from, to: edit.to }, message, edit, { code: "missing-colon", suggestion: `${key}: ` });
}

export function* alignLine(lines: Lines, line: number): Generator<LineRepair> {
  const whole = lines.spanOf(line);
  const text = lines.textOf(line);
  const neighbours = [neighbourLine(lines, line, -1), neighbourLine(lines, line, 1)].flatMap((other) =>
    other === undefined ? [] : [lines.textOf(other)],
  );
  const isItem = (other: string): boolean => other.trimStart().startsWith("-");
  const columns = isItem(text) ? neighbours.filter(isItem).map(indentOf) : neighbours.map(contentColumn);
  const distance = (column: number): number => Math.abs(column - indentOf(text));
  const span = { from: whole.from + indentOf(text), to: whole.to };
  for (const column of new Set(columns.filter(distance).sort((a, b) => distance(a) - distance(b)))) {
    const edit = { from: whole.from, to: span.from, text: " ".repeat(column) };
    const message = "This line's indentation does not match the lines around it.";
    yield repair(span, message, edit, { code: "bad-indent", losesKeys: true });
  }
}

/** `cause` is the parser's own message. */
export function* dropValue(lines: Lines, line: number, cause: string): Generator<LineRepair> {
  const { from, to, content } = contentOf(lines, line);
  const key = KEY.exec(content)?.[0];
  if (!key || key === content) return;
  const span = { from: from + key.length, to };
  const hasColon = /^[^"'[{].*:( |$)/.test(content.slice(key.length));
  yield repair(span, hasColon ? 'Text that holds ": " must be in quotes.' : cause, { ...span, text: "" });
}

/** Drops the line and those that are indented under it. */
export function* dropBlock(lines: Lines, line: number, cause: string): Generator<LineRepair> {
  const indent = indentOf(lines.textOf(line));
  let last = line;
  for (let next = neighbourLine(lines, line, 1); next; next = neighbourLine(lines, next, 1)) {
    if (indentOf(lines.textOf(next)) <= indent) break;
    last = next;
  }
  const { from, to } = lines.spanOf(line);
  const edit = { from, to: lines.spanOf(last).to, text: "\n".repeat(last - line) };
  yield repair({ from: from + indent, to }, cause, edit, { losesKeys: true });
}
