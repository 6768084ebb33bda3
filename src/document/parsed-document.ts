import type { Diagnostic, Finding, Path, TextRange } from "./diagnostic.ts";

/** YAML or JSON text as plain values, with the way back to positions. */
export interface ParsedDocument {
  /** As much as could be read, even from a half-typed text. */
  readonly value: unknown;
  /** Faults of syntax and of size. */
  readonly diagnostics: readonly Diagnostic[];
  /** The range of a value or its key; of the nearest ancestor where the path leads nowhere. */
  rangeOf(path: Path, at?: "key" | "value"): TextRange;
  /** The syntax faults, then `findings` with positions, in text order, less those that a syntax fault explains. */
  place(findings: readonly Finding[]): Diagnostic[];
}
