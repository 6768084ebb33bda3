import { BenchwrightError } from "../core/error.ts";
import type { ErrorCode } from "../core/error-codes.ts";

const LARGEST_DOCUMENT_BYTES = 1024 * 1024;
export const DEEPEST_NESTING = 64;
/** What aliases and merge keys may add to a document, counted as one for each value and each character of text. */
export const LARGEST_EXPANSION = 1024 * 1024;

/** Ends the reading of a document, at `offset`. */
export class Refusal extends BenchwrightError {
  readonly offset: number;

  constructor(code: ErrorCode, message: string, offset = 0) {
    super(code, message);
    this.offset = offset;
  }
}

export function tooDeep(offset: number): Refusal {
  return new Refusal("too-deep", `Lists and maps nest more than ${DEEPEST_NESTING} deep, which is the limit.`, offset);
}

export function refuseUnlessSmallText(text: string): void {
  if (text.length > LARGEST_DOCUMENT_BYTES || new TextEncoder().encode(text).length > LARGEST_DOCUMENT_BYTES)
    throw new Refusal("too-large", "The file is larger than 1 MiB, which is the limit.");
  if (text.includes("\0"))
    throw new Refusal("not-text", "The file is UTF-16 or binary, not UTF-8 text. Save it as UTF-8.");
}
