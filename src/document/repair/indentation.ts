import type { Repair } from "../fault.ts";
import type { Lines } from "../text.ts";

const USUAL_INDENT = 2;

export function indentOf(line: string): number {
  return line.length - line.trimStart().length;
}

/** Where a line's key or value starts, past the dashes of lists. */
export function contentColumn(line: string): number {
  return /^\s*(?:- +)*/.exec(line)?.[0].length ?? 0;
}

/** The nearest line before (`step` −1) or after (1) that is neither blank nor a comment. */
export function neighbourLine(lines: Lines, line: number, step: 1 | -1): number | undefined {
  for (let other = line + step; other >= 1 && other <= lines.count; other += step)
    if (/^\s*[^\s#]/.test(lines.textOf(other))) return other;
  return undefined;
}

/** How many spaces the tabs of `line` likely stand for, going by the lines around it. */
function tabWidth(lines: Lines, line: number): number {
  const text = lines.textOf(line);
  const before = lines.textOf(neighbourLine(lines, line, -1) ?? line);
  const after = lines.textOf(neighbourLine(lines, line, 1) ?? line);
  let column = text.trimStart().startsWith("-") ? indentOf(before) : contentColumn(before);
  if (/:\s*(#.*)?$/.test(before)) {
    const sibling = /^ +\S/.test(after) && !text.trimEnd().endsWith(":") && indentOf(after) > contentColumn(before);
    column = sibling ? indentOf(after) : contentColumn(before) + USUAL_INDENT;
  }
  const tabs = text.slice(0, indentOf(text)).split("\t").length - 1;
  return Math.min(8, Math.max(USUAL_INDENT, Math.round((column - indentOf(text) + tabs) / tabs)));
}

/** Turns the tabs and no-break spaces that indent lines into spaces. */
export function repairIndentation(lines: Lines): Repair {
  const repair: Repair = { faults: [], edits: [] };
  const mixed = /^ +[^\s#]/m.test(lines.text);
  let width: number | undefined;
  for (let line = 1; line <= lines.count; line++) {
    const indent = /^[ \t\u00a0]*(?=[^\s#])/.exec(lines.textOf(line))?.[0] ?? "";
    if (!/[^ ]/.test(indent)) continue;
    const hasTab = indent.includes("\t");
    if (hasTab) width ??= tabWidth(lines, line);
    const suggestion = indent.replaceAll("\t", " ".repeat(width ?? 0)).replaceAll("\u00a0", " ");
    const whole = lines.spanOf(line);
    const span = { from: whole.from, to: whole.from + indent.length };
    repair.edits.push({ ...span, text: suggestion });
    repair.faults.push({
      ...span,
      code: hasTab ? "tab-indent" : "no-break-space",
      message: `This line is indented with ${hasTab ? "a tab" : "no-break spaces"}. YAML needs plain spaces.`,
      suggestion,
      // Among spaces, a tab's depth is a guess.
      ...(hasTab && mixed && { guessed: whole, losesKeys: true }),
    });
  }
  return repair;
}
