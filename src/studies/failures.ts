import { causeOf } from "../runs/cause/group.ts";
import type { StoredEpisode } from "../runs/episode-store.ts";
import { succeeded } from "../scoring/aggregate.ts";
import type { CellResult, StudyPlan } from "./study.ts";

export interface FailureExample extends Omit<StoredEpisode, "result"> {
  row: number;
  cell: number;
  /** The one that shows its cause best. */
  step: number;
}

/** The episodes of one benchmark, or one member of a suite, that failed for one cause, over its whole sweep. */
export interface FailureGroup {
  benchmark: string;
  cause: string;
  count: number;
  /** For each policy that has any: how many, of how many that it played, and the first. */
  policies: { policy: string; count: number; played: number; example: FailureExample }[];
}

/** Benchmarks keep the table's order, each with its commonest cause first. */
export function failuresOf(plan: StudyPlan, results: readonly (CellResult | undefined)[]): FailureGroup[] {
  const benchmarks = new Map<string, { played: number[]; groups: Map<string, FailureGroup["policies"]> }>();
  for (const [cell, { row, column }] of plan.cells.entries()) {
    const { result } = results[cell] ?? {};
    const { benchmark, metric } = plan.rows[row];
    // Where the table shows another metric, there may be no goal to miss.
    const hasGoal = metric === "success_rate" || (result?.n_success ?? 0) > 0;
    for (const [place, outcome] of result?.episodes.entries() ?? []) {
      const name = outcome.benchmark ?? benchmark;
      const tally = benchmarks.get(name) ?? { played: plan.policies.map(() => 0), groups: new Map() };
      benchmarks.set(name, tally);
      tally.played[column]++;
      if (succeeded(outcome) || !(hasGoal || outcome.failure || outcome.fault)) continue;
      const { summary: cause, step } = causeOf(outcome);
      const { episode, seed } = outcome;
      const scenario = Math.floor(place / plan.n_episodes);
      const group = tally.groups.get(cause) ?? plan.policies.map((policy) => ({ policy, count: 0 }));
      tally.groups.set(cause, group);
      if (group[column].count++ === 0) group[column].example = { row, cell, scenario, episode, seed, step };
    }
  }
  return [...benchmarks].flatMap(([benchmark, { played, groups }]) =>
    [...groups]
      .map(([cause, columns]) => ({
        benchmark,
        cause,
        count: columns.reduce((total, { count }) => total + count, 0),
        policies: columns.map((each, column) => ({ ...each, played: played[column] })).filter(({ count }) => count > 0),
      }))
      .sort((a, b) => b.count - a.count),
  );
}
