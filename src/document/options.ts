import { BenchwrightError } from "./error.ts";
import { unknownWord } from "./suggest.ts";
import { isRecord, quote } from "./values.ts";

/** Throws `bad-options` for what a caller without types may pass, and a destructuring would ignore. */
export function requireOptions(noun: string, given: unknown, known: readonly string[]): void {
  if (!isRecord(given))
    throw new BenchwrightError("bad-options", `The ${noun}s must be an object, not ${quote(given)}.`);
  const stranger = Object.keys(given).find((key) => !known.includes(key));
  if (stranger !== undefined) throw new BenchwrightError("bad-options", unknownWord(noun, stranger, known).message);
}
