import { printable } from "../../core/format-diagnostic.ts";
import type { StudySummary } from "../summary.ts";
import { describeTable, type ShownEstimate, tableRows } from "../wording.ts";

const SYMBOLS: Record<string, string> = {
  "\\": "\\textbackslash{}",
  "^": "\\textasciicircum{}",
  "~": "\\textasciitilde{}",
  "<": "\\textless{}",
  ">": "\\textgreater{}",
  "|": "\\textbar{}",
  "`": "\\textasciigrave{}",
  '"': "\\texttt{\\char34}",
  "↑": "$\\uparrow$",
  "↓": "$\\downarrow$",
};

/** In braces, since `\\` would read a `[` or a `*` that follows it. A run of hyphens stays one. */
function text(value: string): string {
  const escaped = printable(value).replace(/[\\^~<>|`"↑↓{}$&#%_]/g, (mark) => SYMBOLS[mark] ?? `\\${mark}`);
  return `{${escaped.replace(/([-',])(?=\1)/g, "$1{}")}}`;
}

function figure(value: string): string {
  return value.replace("%", "\\%").replaceAll("-", "$$-$$");
}

function cell({ value, interval }: ShownEstimate): string {
  return interval ? `${figure(value)} {\\scriptsize ${figure(interval)}}` : figure(value);
}

/** A `tabular` to `\input` into a table of the paper's own. */
export function tableLatex(summary: StudySummary): string {
  const line = (cells: string[]): string => `${cells.join(" & ")} \\\\`;
  const notes = [
    "Written by benchwright study. It needs \\usepackage{booktabs}.",
    describeTable(summary),
    ...summary.warnings,
  ];
  return [
    ...notes.map((note) => `% ${printable(note)}`),
    `\\begin{tabular}{ll${"c".repeat(summary.policies.length)}}`,
    "\\toprule",
    line(["Benchmark", "Metric", ...summary.policies.map(text)]),
    "\\midrule",
    ...tableRows(summary).map(({ label, metric, isMember, cells }) =>
      line([(isMember ? "\\quad" : "") + text(label), text(metric), ...cells.map(cell)]),
    ),
    "\\bottomrule",
    "\\end{tabular}\n",
  ].join("\n");
}
