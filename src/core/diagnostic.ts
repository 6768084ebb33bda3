/** Keys and indices from a document's root. */
export type Path = readonly (string | number)[];

export function isWithin(path: Path, outer: Path): boolean {
  return outer.every((key, depth) => path[depth] === key);
}

/** Lines and columns count from 1, in UTF-16 units. The end is exclusive. */
export interface TextRange {
  line: number;
  column: number;
  endLine: number;
  endColumn: number;
}

/** A problem in a value, before it is placed in any text. */
export interface Finding {
  severity: "error" | "warning";
  code: string;
  message: string;
  path: Path;
  /** Whether the fault is the last key of `path` or, by default, its value. */
  at?: "key" | "value";
  /** The faulty part of a text value, such as one word of an expression, as offsets in that value. */
  within?: { from: number; to: number };
  /** What the faulty word should likely be. */
  suggestion?: string;
  /** Set where the fault lies in another file that this value refers to, such as an included model. */
  origin?: { file: string; line: number; column: number };
}

export interface Diagnostic extends Finding, TextRange {}

/** Validators report and carry on. */
export type Report = (finding: Finding) => void;

export function hasErrors(findings: readonly Finding[]): boolean {
  return findings.some((finding) => finding.severity === "error");
}
