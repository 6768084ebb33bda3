import type { Diagnostic } from "./diagnostic.ts";

/** Shows control characters as escapes, so that users' text can neither start a line nor drive a terminal. */
export function printable(text: string): string {
  return text.replace(/[\p{Cc}\u2028\u2029]/gu, (mark) => `\\u${mark.charCodeAt(0).toString(16).padStart(4, "0")}`);
}

/** One line, in the form that editors and terminals turn into a link. */
export function formatDiagnostic(file: string, { line, column, severity, message, code, origin }: Diagnostic): string {
  const source = origin && !message.includes(origin.file) ? ` (${origin.file}:${origin.line}:${origin.column})` : "";
  return printable(`${file}:${line}:${column}: ${severity}: ${message.replace(/\s*\n\s*/g, " ")}${source} [${code}]`);
}
