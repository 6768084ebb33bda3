import type { Interval } from "../scoring/intervals.ts";
import { labelOf, type StudyPlan } from "./study.ts";

export interface Estimate {
  /** `null` where it is unknown. */
  value: number | null;
  /** 95%: Wilson's for a rate, or else a bootstrap's. */
  ci: Interval | null;
}

/** The metric against one swept field, with the other swept fields held. */
export interface StudyCurve {
  label: string;
  parameter: string;
  metric: string;
  /** Numbers rise; other values keep the file's order. */
  values: unknown[];
  /** The table's row for each value. */
  rows: number[];
  series: { policy: string; points: Estimate[] }[];
}

export function curvesOf(plan: StudyPlan, estimateAt: (row: number, column: number) => Estimate): StudyCurve[] {
  const lines = new Map<string, Pick<StudyCurve, "label" | "parameter" | "metric" | "rows">>();
  for (const [row, { benchmark, entry, fixed, swept, metric }] of plan.rows.entries()) {
    for (const parameter of Object.keys(swept)) {
      const { [parameter]: _, ...held } = swept;
      const key = JSON.stringify([entry, parameter, held]);
      const line = lines.get(key) ?? { label: labelOf(benchmark, { ...fixed, ...held }), parameter, metric, rows: [] };
      line.rows.push(row);
      lines.set(key, line);
    }
  }
  return [...lines.values()]
    .filter(({ rows }) => rows.length > 1)
    .map((line) => {
      const valueAt = (row: number): unknown => plan.rows[row].swept[line.parameter];
      const isNumeric = line.rows.every((row) => typeof valueAt(row) === "number");
      const rows = isNumeric ? line.rows.toSorted((a, b) => Number(valueAt(a)) - Number(valueAt(b))) : line.rows;
      const series = plan.policies.map((policy, column) => ({
        policy,
        points: rows.map((row) => estimateAt(row, column)),
      }));
      return { ...line, rows, values: rows.map(valueAt), series };
    });
}
