import type { Finding } from "../core/diagnostic.ts";
import type { Edit, Span } from "./text.ts";

/** A fault of syntax. The reader works round it, so that the rest of the document can still be checked. */
export interface Fault extends Span, Pick<Finding, "code" | "message" | "suggestion"> {
  /** An error where left out. */
  severity?: "warning";
  /** The text whose meaning had to be guessed. Findings about it would only repeat this fault. */
  guessed?: Span;
  /** Whether keys may have been lost or moved there, so that the maps around it cannot be said to lack any. */
  losesKeys?: boolean;
}

/** Faults, and the edits that make the text readable in spite of them. */
export interface Repair {
  faults: Fault[];
  edits: Edit[];
}

export function moveFault(fault: Fault, move: (offset: number) => number): Fault {
  const moved = ({ from, to }: Span): Span => ({ from: move(from), to: move(to) });
  return { ...fault, ...moved(fault), guessed: fault.guessed && moved(fault.guessed) };
}
