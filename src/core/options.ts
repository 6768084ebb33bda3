import { BenchwrightError } from "./error.ts";
import type { ErrorCode } from "./error-codes.ts";
import { unknownWord } from "./suggest.ts";
import { isRecord, quote } from "./values.ts";

/** Throws `bad-options` for what a caller without types may pass, and a destructuring would ignore. */
export function requireOptions(noun: string, given: unknown, known: readonly string[]): void {
  if (!isRecord(given))
    throw new BenchwrightError("bad-options", `The ${noun}s must be an object, not ${quote(given)}.`);
  for (const key in given) {
    if (!known.includes(key) && Object.hasOwn(given, key))
      throw new BenchwrightError("bad-options", unknownWord(noun, key, known).message);
  }
}

/** Throws `code` unless `values` is a list of so many finite numbers. */
export function requireNumbers(what: string, values: ArrayLike<number>, length: number, code: ErrorCode): void {
  if (typeof values !== "object" || values?.length !== length) {
    const given =
      typeof values === "object" && values?.length !== undefined ? `has ${values.length}` : "is not a list of";
    throw new BenchwrightError(code, `${what} ${given} numbers; it needs ${length}.`);
  }
  for (let place = 0; place < length; place++) {
    if (!Number.isFinite(values[place])) {
      throw new BenchwrightError(
        code,
        `${what} has ${String(values[place])} at index ${place}, which is not a finite number.`,
      );
    }
  }
}
