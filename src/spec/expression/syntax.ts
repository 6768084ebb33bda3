import type { Span } from "../../document/text.ts";

/** Characters. */
export const LONGEST_EXPRESSION = 2000;
/** Levels of brackets, calls, signs and powers. */
export const DEEPEST_EXPRESSION = 32;

/** A name or a quoted text, with the span of its own characters. */
export interface Word extends Span {
  text: string;
}

export type Syntax = Span &
  (
    | { kind: "number"; value: number }
    | { kind: "text"; word: Word }
    /** A function or a quantity; `$name` too. */
    | { kind: "call"; word: Word; args: Syntax[] }
    /** Several `operators` are a chain of comparisons. */
    | { kind: "operation"; operators: Word[]; args: Syntax[] }
    | { kind: "list"; args: Syntax[] }
    | { kind: "components"; of: Syntax; word: Word }
    /** `word` is all that stands between the brackets. */
    | { kind: "elements"; of: Syntax; word: Word; start?: number; end?: number; isSlice: boolean }
  );

/** What is wrong with an expression. Without `within`, the fault is the whole call's that is being compiled. */
export class ExpressionFault extends Error {
  constructor(
    readonly code: string,
    message: string,
    readonly within?: Span,
    readonly suggestion?: string,
  ) {
    super(message);
  }
}

export function spanOf({ from, to }: Span): Span {
  return { from, to };
}
