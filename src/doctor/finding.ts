import type { Finding, Path } from "../core/diagnostic.ts";

/** A finding on the word that `path` ends with, or on the whole entry where that is an item of a list. */
export function findingAt(path: Path, severity: Finding["severity"], code: string, message: string): Finding {
  return { severity, code, message, path, at: typeof path.at(-1) === "string" ? "key" : "value" };
}

/** A measured number, to three digits. */
export function figure(value: number): string {
  return String(Number(value.toPrecision(3)));
}

/** Such as "3 of 50" or "all 50". */
export function share(count: number, total: number): string {
  return count === total && total > 1 ? `all ${total}` : `${count} of ${total}`;
}
