import type { TextRange } from "../core/diagnostic.ts";

/** Offsets in a text. The end is exclusive. */
export interface Span {
  from: number;
  to: number;
}

export interface Edit extends Span {
  text: string;
}

/** Counted from 1, in UTF-16 units. */
export interface Position {
  line: number;
  column: number;
}

/** How many of the ascending `numbers` are at most `limit`. */
export function countUpTo(numbers: readonly number[], limit: number): number {
  let low = 0;
  for (let high = numbers.length; low < high; ) {
    const middle = (low + high) >> 1;
    if (numbers[middle] <= limit) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** The text as an editor counts it: no byte order mark, and a lone CR ends a line. */
export function asEdited(text: string): string {
  return text.replace(/^\uFEFF+/, "").replace(/\r(?!\n)/g, "\n");
}

/** Converts between offsets and positions. */
export class Lines {
  private readonly starts = [0];

  constructor(readonly text: string) {
    for (let end = text.indexOf("\n"); end >= 0; end = text.indexOf("\n", end + 1)) this.starts.push(end + 1);
  }

  get count(): number {
    return this.starts.length;
  }

  lineAt(offset: number): number {
    return countUpTo(this.starts, offset);
  }

  /** Without its line break. */
  spanOf(line: number): Span {
    const from = this.starts[line - 1] ?? this.text.length;
    const to = (this.starts[line] ?? this.text.length + 1) - 1;
    return { from, to: this.text[to - 1] === "\r" ? to - 1 : to };
  }

  textOf(line: number): string {
    const { from, to } = this.spanOf(line);
    return this.text.slice(from, to);
  }

  offsetOf({ line, column }: Position): number {
    const { from, to } = this.spanOf(line);
    return Math.min(from + column - 1, to);
  }

  rangeOf({ from, to }: Span): TextRange {
    const [line, endLine] = [this.lineAt(from), this.lineAt(to)];
    return { line, column: from - this.starts[line - 1] + 1, endLine, endColumn: to - this.starts[endLine - 1] + 1 };
  }
}

/** An edited text, with the way back from its offsets to those of the original. */
export interface EditedText {
  text: string;
  original(offset: number): number;
}

/** `edits` must not overlap. */
export function applyEdits(source: EditedText, edits: readonly Edit[]): EditedText {
  const ordered = edits.toSorted((a, b) => a.from - b.from);
  const starts: number[] = [];
  let text = "";
  let copied = 0;
  for (const edit of ordered) {
    text += source.text.slice(copied, edit.from);
    starts.push(text.length);
    text += edit.text;
    copied = edit.to;
  }
  return {
    text: text + source.text.slice(copied),
    original(offset) {
      const index = countUpTo(starts, offset) - 1;
      if (index < 0) return source.original(offset);
      const { from, to, text: inserted } = ordered[index];
      const past = offset - starts[index] - inserted.length;
      return source.original(past >= 0 ? to + past : Math.min(from + offset - starts[index], to));
    },
  };
}
