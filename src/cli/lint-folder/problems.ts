import type { Diagnostic } from "../../core/diagnostic.ts";

/** For files that are not YAML or JSON, where a problem has a line but no path. */
export function problem(
  code: string,
  message: string,
  line = 1,
  severity: Diagnostic["severity"] = "error",
): Diagnostic {
  return { severity, code, message, path: [], line, column: 1, endLine: line, endColumn: 1 };
}

/** The first line that `pattern` matches, or else the first of all. */
export function lineOf(text: string, pattern: RegExp | string): number {
  const matches = (line: string): boolean =>
    typeof pattern === "string" ? line.includes(pattern) : pattern.test(line);
  return Math.max(0, text.split("\n").findIndex(matches)) + 1;
}
