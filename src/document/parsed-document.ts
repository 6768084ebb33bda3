import type { Diagnostic, Finding, Path, TextRange } from "../core/diagnostic.ts";
import type { Position } from "./text.ts";

/** A key or a value of a document. */
export interface Place {
  path: Path;
  at: "key" | "value";
}

/** YAML or JSON text as plain values, with the way back to positions. */
export interface ParsedDocument {
  /** As much as could be read, even from a half-typed text. Undefined where the text was refused. */
  readonly value: unknown;
  /** Faults of syntax and of size. */
  readonly diagnostics: readonly Diagnostic[];
  /** The range of a value, a part of its text, or its key; of the nearest ancestor where the path leads nowhere. */
  rangeOf(path: Path, at?: "key" | "value", within?: Finding["within"]): TextRange;
  /** The innermost key or value at a position. */
  placeAt(position: Position): Place | undefined;
  /** The syntax faults, then `findings` with positions, in text order, less those that a syntax fault explains. */
  place(findings: readonly Finding[]): Diagnostic[];
}
