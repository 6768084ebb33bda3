import { sum } from "../math/portable.ts";
import { causeOf } from "../runs/cause/group.ts";
import type { StoredEpisode } from "../runs/episode-store.ts";
import { hasSuccess } from "../runs/practice-result.ts";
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

interface Tally {
  /** For each policy. */
  played: number[];
  /** By the cause's key. Its sentence may quote a swept value. */
  causes: Map<string, { sentences: Set<string>; columns: { count: number; example: FailureExample }[] }>;
}

function groupsOf(benchmark: string, { played, causes }: Tally, names: readonly string[]): FailureGroup[] {
  return Array.from(causes.values(), ({ sentences, columns }) => {
    const [first] = sentences;
    const policies = columns.flatMap((each, column) => ({ policy: names[column], played: played[column], ...each }));
    const cause = sentences.size > 1 ? `${first} (Or the same with other values.)` : first;
    return { benchmark, cause, count: sum(policies.map(({ count }) => count)), policies };
  }).sort((a, b) => b.count - a.count);
}

/** Benchmarks keep the table's order, each with its commonest cause first. */
export function failuresOf(plan: StudyPlan, results: readonly (CellResult | undefined)[]): FailureGroup[] {
  const tallies = new Map<string, Tally>();
  const runs = new Set<string>();
  for (const [cell, { row, column }] of plan.cells.entries()) {
    const { result } = results[cell] ?? {};
    if (!result) continue;
    const { benchmark, metric } = plan.rows[row];
    // Rows that differ only in their metric have the same episodes.
    const run = JSON.stringify([column, benchmark, result.digest, { ...result.env_config, metric: undefined }]);
    if (runs.has(run)) continue;
    runs.add(run);
    // Where the table shows another metric, there may be no goal to miss.
    const hasGoal = (metric === "success_rate" && hasSuccess(result)) || result.n_success > 0;
    for (const [place, outcome] of result.episodes.entries()) {
      // The file may give a suite another name.
      const name = outcome.benchmark?.replace(result.benchmark, () => benchmark) ?? benchmark;
      const tally: Tally = tallies.get(name) ?? { played: plan.policies.map(() => 0), causes: new Map() };
      tallies.set(name, tally);
      tally.played[column]++;
      const { key, summary, step } = causeOf(outcome);
      if (succeeded(outcome) || (key === "timeout" && !hasGoal)) continue;
      const { episode, seed } = outcome;
      const group = tally.causes.get(key) ?? { sentences: new Set<string>(), columns: [] };
      tally.causes.set(key, group);
      group.sentences.add(summary);
      const scenario = Math.floor(place / plan.n_episodes);
      group.columns[column] ??= { count: 0, example: { row, cell, scenario, episode, seed, step } };
      group.columns[column].count++;
    }
  }
  return [...tallies].flatMap(([benchmark, tally]) => groupsOf(benchmark, tally, plan.policies));
}
