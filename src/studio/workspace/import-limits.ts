import { BenchwrightError } from "../../core/error.ts";

export const MIB = 1024 * 1024;
export const MOST_IMPORTED_BYTES = 256 * MIB;
const MOST_IMPORTED_FILES = 5000;

export function checkImportSize(source: string, files: number, bytes: number, mostBytes = MOST_IMPORTED_BYTES): void {
  if (files > MOST_IMPORTED_FILES)
    throw new BenchwrightError(
      "too-large",
      `${source} holds more than ${MOST_IMPORTED_FILES} files. Nothing was added.`,
    );
  if (bytes > mostBytes)
    throw new BenchwrightError("too-large", `${source} holds more than ${mostBytes / MIB} MiB. Nothing was added.`);
}

/** What tools leave in a folder, such as `.git`. A name of `..` is not clutter but a fault. */
export function isClutter(name: string): boolean {
  return /^(\.(?!\.?$).*|__MACOSX|__pycache__|node_modules)$/.test(name);
}
