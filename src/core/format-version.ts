import type { Report } from "./diagnostic.ts";
import { quote } from "./values.ts";

export function isNewerFormat(format: unknown): boolean {
  return typeof format === "number" && Number.isInteger(format) && format > 1;
}

/** Checks a file's `format`, which is 1 where left out. False where the rest of the file cannot be judged. */
export function checkFormat(format: unknown, report: Report): boolean {
  if (format === undefined || format === 1) return true;
  const isNewer = isNewerFormat(format);
  report({
    severity: "error",
    code: isNewer ? "newer-format" : "bad-format",
    message: isNewer
      ? `This file has format ${format}, and this release reads format 1. Update Benchwright.`
      : `format must be 1, not ${quote(format)}.`,
    path: ["format"],
  });
  return !isNewer;
}
