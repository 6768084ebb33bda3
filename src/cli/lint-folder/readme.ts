import type { Diagnostic } from "../../core/diagnostic.ts";
import { unknownWord } from "../../core/suggest.ts";
import { own } from "../../core/values.ts";
import type { EvalMode } from "../../evaluator/hosting/hosted.ts";
import type { Manifest } from "../../manifest/manifest.ts";
import { directionOf, selectableMetrics } from "../../manifest/metrics.ts";
import { lineOf, problem } from "./problems.ts";

interface Row {
  name: string;
  direction?: string;
  limit?: string;
  line: number;
}

const MODES_LINE = /^\W*modes?\W*:(.*)$/im;
const ROUNDING = 1e-12;

/** The rows of each table that has a Metric column. A cell that is empty or a dash says nothing. */
function readRows(text: string): Row[] {
  const rows: Row[] = [];
  let header: string[] | undefined;
  for (const [index, line] of text.split("\n").entries()) {
    const cells = line
      .trim()
      .replace(/^\||\|$/g, "")
      .split(/(?<!\\)\|/)
      .map((cell) => cell.replace(/[`*]/g, "").trim());
    const under = (title: RegExp): string | undefined =>
      cells[header?.findIndex((cell) => title.test(cell)) ?? -1]?.replace(/^[-:–—]+$/, "") || undefined;
    if (!line.includes("|")) header = undefined;
    else if (!header) header = cells;
    else {
      const name = under(/metric/i);
      if (name) rows.push({ name, direction: under(/direction/i), limit: under(/limit/i), line: index + 1 });
    }
  }
  return rows;
}

/** Takes `0.2`, `≤ 0.2 m` and `20%`, but not `0,2`. */
function readLimit(cell: string): number {
  const [, number, percent] = /^[^\d.-]*(\d*\.?\d+(?:e-?\d+)?)(?![\d.,])\s*(%?)/i.exec(cell) ?? [];
  return Number(number) / (percent ? 100 : 1);
}

function checkRow({ name, direction, limit, line }: Row, manifest: Manifest): Diagnostic[] {
  const selectable = selectableMetrics(manifest);
  const safety = own(manifest.safety_metrics ?? {}, name);
  if (!safety && !selectable.includes(name)) {
    const known = [...selectable, ...Object.keys(manifest.safety_metrics ?? {})];
    return [problem("readme-unknown-metric", unknownWord("metric", name, known).message, line)];
  }
  const problems: Diagnostic[] = [];
  const declared = selectable.includes(name) ? directionOf(manifest, name) : "lower";
  if (direction !== undefined && !direction.toLowerCase().startsWith(declared))
    problems.push(
      problem("readme-direction", `${name} is declared as ${declared} is better, not "${direction}".`, line),
    );
  if (limit !== undefined && !(safety && Math.abs(readLimit(limit) - safety.limit) <= safety.limit * ROUNDING)) {
    const fact = safety ? `the limit ${safety.limit}` : "no limit";
    problems.push(problem("readme-limit", `${name} is declared with ${fact}, not "${limit}".`, line));
  }
  return problems;
}

function checkModes(text: string, modes: readonly EvalMode[]): Diagnostic[] {
  const listed = MODES_LINE.exec(text)?.[1].toLowerCase();
  if (listed === undefined) return [];
  const line = lineOf(text, MODES_LINE);
  return (["interactive", "batch"] as const).flatMap((mode) => {
    if (listed.includes(mode) === modes.includes(mode)) return [];
    return modes.includes(mode)
      ? problem("readme-mode", `The evaluator has the ${mode} mode too.`, line)
      : problem("missing-method", `The ${mode} mode is declared here, but the adapter lacks its methods.`, line);
  });
}

/** Whether metrics/README.md agrees with what the code declares. */
export function checkReadme(text: string, manifest: Manifest, modes: readonly EvalMode[]): Diagnostic[] {
  const rows = readRows(text);
  const lacking = (column: "direction" | "limit", name: string, value: string | number): Diagnostic[] => {
    if (rows.some((row) => row.name === name && row[column] !== undefined)) return [];
    const message = `Add the row "| ${name} | ${value} |" to a table with columns for the metric and its ${column}.`;
    return [problem("readme-missing-metric", message, lineOf(text, name))];
  };
  return [
    ...checkModes(text, modes),
    ...rows.flatMap((row) => checkRow(row, manifest)),
    ...selectableMetrics(manifest).flatMap((name) => lacking("direction", name, directionOf(manifest, name))),
    ...Object.entries(manifest.safety_metrics ?? {}).flatMap(([name, { limit }]) => lacking("limit", name, limit)),
  ];
}
