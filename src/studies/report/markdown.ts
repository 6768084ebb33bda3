import { escapeMarkdown } from "../../core/escape-markdown.ts";
import { printable } from "../../core/format-diagnostic.ts";
import type { StudySummary } from "../summary.ts";
import {
  DIFFERENCE_COLUMNS,
  describeDifferences,
  describeTable,
  differenceRows,
  inOneLine,
  tableRows,
} from "../wording.ts";

function text(value: string): string {
  return escapeMarkdown(printable(value));
}

/** A warning begins with a policy's name, which must not open a list or a block of code. */
function listItem(value: string): string {
  return `- ${text(value.trim()).replace(/^[-+]|(?<=^\d+)[.)]/, "\\$&")}`;
}

function table([head, ...rows]: string[][]): string {
  return [head, head.map(() => "---"), ...rows].map((row) => `| ${row.join(" | ")} |`).join("\n");
}

export function tableMarkdown(summary: StudySummary): string {
  const rows = tableRows(summary).map(({ label, metric, isMember, cells }) => [
    (isMember ? "&emsp;" : "") + text(label),
    text(metric),
    ...cells.map(inOneLine),
  ]);
  const differences = differenceRows(summary).map(([label, a, b, difference, p, verdict]) => [
    ...[label, a, b].map(text),
    difference,
    p,
    text(verdict),
  ]);
  const blocks = [
    "<!-- Written by benchwright study -->",
    table([["Benchmark", "Metric", ...summary.policies.map(text)], ...rows]),
    describeTable(summary),
    differences.length > 0 && [table([DIFFERENCE_COLUMNS, ...differences]), describeDifferences(summary)],
    summary.warnings.map(listItem).join("\n"),
  ];
  return `${blocks.flat().filter(Boolean).join("\n\n")}\n`;
}
