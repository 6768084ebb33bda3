import { own } from "../core/values.ts";
import { type BenchmarkResult, measures, type PracticeResult } from "../runs/practice-result.ts";
import { bootstrapInterval } from "../scoring/compare-paired.ts";
import { isLowerBetter } from "../scoring/counted-value.ts";
import { isMeasured, whyUnmeasured } from "../scoring/no-success.ts";
import { curvesOf, type Estimate, type StudyCurve } from "./curves.ts";
import { countedValues, differencesOf, type StudyDifference } from "./differences.ts";
import { type FailureGroup, failuresOf } from "./failures.ts";
import { type CellResult, labelOf, type StudyPlan, type StudyRow } from "./study.ts";

export interface TableCell extends Estimate {
  /** Its place among the plan's cells. */
  cell: number;
  /** 0 until the cell has ended. */
  n_episodes: number;
  n_faults: number;
  /** Why it has no value. */
  error?: string;
}

export interface TableRow extends StudyRow {
  label: string;
  direction: "higher" | "lower";
  /** One for each policy. */
  cells: TableCell[];
  /** Of a suite, whose own figures are the means of these. */
  members: { label: string; cells: TableCell[] }[];
}

export interface StudySummary extends Pick<StudyPlan, "name" | "n_episodes" | "seed" | "policies"> {
  rows: TableRow[];
  /** How many differences the correction is for. */
  comparisons: number;
  differences: StudyDifference[];
  curves: StudyCurve[];
  failures: FailureGroup[];
  /** What a reader must know before trusting the figures. */
  warnings: string[];
}

const UNKNOWN = { value: null, ci: null, n_episodes: 0, n_faults: 0 };

function estimate(result: BenchmarkResult, metric: string, values: number[][] | undefined): Omit<TableCell, "cell"> {
  const { n_episodes, n_faults } = result;
  if (metric === "success_rate")
    return { value: result.success_rate, ci: result.success_rate_ci, n_episodes, n_faults };
  const ci = own(result.intervals, metric) ?? (values ? bootstrapInterval(values) : null);
  return { value: own(result.metrics, metric) ?? null, ci, n_episodes, n_faults };
}

/** The cell's own figures, then those of each member. */
function figuresOf(plan: StudyPlan, cell: number, { result, error }: CellResult = {}): TableCell[] {
  const { row, setup } = plan.cells[cell];
  const { metric } = plan.rows[row];
  const members = setup.plan.isSuite ? setup.plan.scenarios : [];
  if (!result || error) return [0, ...members].map(() => ({ cell, ...UNKNOWN, error: error?.message }));
  const values = countedValues(setup.plan, result, metric);
  const own = (result.benchmarks ?? []).map((member, at) =>
    isMeasured(member, metric) ? estimate(member, metric, values?.slice(at, at + 1)) : UNKNOWN,
  );
  return [measures(result, metric) ? estimate(result, metric, values) : UNKNOWN, ...own].map((figures) => ({
    cell,
    ...figures,
  }));
}

function caveatsOf({ warnings, episodes, n_episodes, n_faults, policy }: PracticeResult): string[] {
  const distinct = new Set(episodes.map(({ benchmark, state_hash }) => `${benchmark} ${state_hash}`)).size;
  return [
    ...warnings.map(({ message }) => message),
    n_faults > 0 && `${n_faults} of ${n_episodes} episodes faulted, and count at their worst.`,
    policy.privileged && "The policy is privileged: it reads the simulator, not the observation.",
    distinct < n_episodes &&
      `Only ${distinct} of ${n_episodes} episodes are distinct. Repeats are one sample, so intervals and p-values claim too much.`,
  ].filter((caveat) => caveat !== false);
}

/** Of the cells that have ended. `results` has a place for each of the plan's. */
export function summarizeStudy(plan: StudyPlan, results: readonly (CellResult | undefined)[]): StudySummary {
  const { name, n_episodes, seed, policies } = plan;
  const rows = plan.rows.map((row, index): TableRow => {
    const first = index * policies.length;
    const { manifest, isSuite, scenarios } = plan.cells[first].setup.plan;
    const columns = policies.map((_, column) => figuresOf(plan, first + column, results[first + column]));
    return {
      ...row,
      label: labelOf(row.benchmark, { ...row.fixed, ...row.swept }),
      direction: isLowerBetter(manifest, row.metric) ? "lower" : "higher",
      cells: columns.map(([whole]) => whole),
      members: (isSuite ? scenarios : []).map(({ name }, at) => ({
        label: name,
        cells: columns.map((cells) => cells[at + 1]),
      })),
    };
  });
  const warnings = plan.cells.flatMap(({ row, column }, cell) => {
    const { result, error } = results[cell] ?? {};
    const caveats = error ? [error.message] : result ? caveatsOf(result) : [];
    return caveats.map((caveat) => `${policies[column]} on ${rows[row].label}: ${caveat}`);
  });
  for (const [row, { label, metric }] of rows.entries()) {
    const unmeasured = whyUnmeasured(metric, plan.cells[row * policies.length].setup.plan.scenarios);
    if (unmeasured) warnings.push(`${label}: ${unmeasured}`);
  }
  const compared = differencesOf(plan, results, (row, message) => warnings.push(`${rows[row].label}: ${message}`));
  const curves = curvesOf(plan, (row, column) => {
    const { value, ci } = rows[row].cells[column];
    return { value, ci };
  });
  const failures = failuresOf(plan, results);
  return { name, n_episodes, seed, policies, rows, ...compared, curves, failures, warnings: [...new Set(warnings)] };
}
