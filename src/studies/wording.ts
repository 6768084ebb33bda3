// A summary's figures as text, for every table that shows them.
import { counted } from "../core/counted.ts";
import { SIGNIFICANT } from "../scoring/intervals.ts";
import type { Estimate } from "./curves.ts";
import type { StudyDifference } from "./differences.ts";
import type { StudySummary, TableCell } from "./summary.ts";

/** `value` is the whole text where there is no figure. */
export interface ShownEstimate {
  value: string;
  interval?: string;
}

export interface ShownRow {
  label: string;
  /** With the direction that is better. Empty for a suite's member. */
  metric: string;
  isMember: boolean;
  cells: ShownEstimate[];
}

/** Whether it is shown in per cent. A name that only ends like a rate, such as `action_rate`, may be no share of anything. */
export function isRate(metric: string, values: readonly (number | null)[]): boolean {
  return metric === "success_rate" && values.every((value) => value === null || (value >= 0 && value <= 1));
}

function showNumber(value: number, inPerCent: boolean): string {
  return inPerCent ? (100 * value).toFixed(1) : String(Number(value.toPrecision(4)));
}

export function showEstimate({ value, ci, error }: Estimate & Pick<TableCell, "error">, metric: string): ShownEstimate {
  if (value === null) return { value: error === undefined ? "n/a" : "error" };
  const inPerCent = isRate(metric, [value]);
  const interval = ci ? `[${ci.map((end) => showNumber(end, inPerCent)).join(", ")}]` : undefined;
  return { value: showNumber(value, inPerCent) + (inPerCent ? "%" : ""), interval };
}

export function inOneLine({ value, interval }: ShownEstimate): string {
  return interval ? `${value} ${interval}` : value;
}

/** Each suite is followed by its members. */
export function tableRows({ rows }: StudySummary): ShownRow[] {
  return rows.flatMap(({ label, metric, direction, cells, members }) =>
    [{ label, cells }, ...members].map((line, place) => ({
      label: line.label,
      metric: place > 0 ? "" : `${metric} ${direction === "higher" ? "↑" : "↓"}`,
      isMember: place > 0,
      cells: line.cells.map((cell) => showEstimate(cell, metric)),
    })),
  );
}

export function describeTable({ n_episodes, seed, rows }: StudySummary): string {
  const each = rows.some(({ members }) => members.length > 0) ? "each cell, or each member of a suite" : "each cell";
  return `${counted(n_episodes, "episode")} from seed ${seed} for ${each}, with 95% intervals.`;
}

export function describeDifferences({ comparisons }: StudySummary): string {
  return (
    `Each difference is B less A on the same seeds, with its own 95% interval. Holm's method corrects p for ${counted(comparisons, "comparison")}, ` +
    `and a policy is called better where that is below ${SIGNIFICANT}. Otherwise the verdict is open, and says how many episodes are needed. ` +
    "If the true difference is as large as measured, that many have an 80% chance of showing it. Choose the number once, and run it on new seeds."
  );
}

function verdictOf({ better, episodes_needed }: StudyDifference): string {
  if (better !== null) return `${better} is better`;
  if (episodes_needed === null) return "Open, with no difference measured";
  return `Open, needs about ${episodes_needed.toLocaleString("en-US")} episodes`;
}

export const DIFFERENCE_COLUMNS = ["Benchmark", "A", "B", "B − A", "Corrected p", "Verdict"];

/** One for each of the summary's differences. */
export function differenceRows({ rows, differences }: StudySummary): string[][] {
  const metrics = new Set(rows.map(({ metric }) => metric));
  return differences.map((each) => {
    const { label, metric, cells } = rows[each.row];
    const inPoints = isRate(
      metric,
      cells.map(({ value }) => value),
    );
    const signed = (value: number): string => (value > 0 ? "+" : "") + showNumber(value, inPoints);
    const interval = each.ci ? ` [${each.ci.map(signed).join(", ")}]` : "";
    const p = each.p_adjusted < 0.001 ? "< 0.001" : each.p_adjusted.toFixed(3);
    return [
      metrics.size > 1 ? `${label}, ${metric}` : label,
      each.a,
      each.b,
      signed(each.difference) + (inPoints ? " points" : "") + interval,
      p,
      verdictOf(each),
    ];
  });
}
