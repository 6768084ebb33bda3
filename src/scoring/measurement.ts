import type { Manifest } from "../manifest/manifest.ts";
import { aggregate } from "./aggregate.ts";
import type { EpisodeOutcome } from "./episode.ts";
import type { Receipt } from "./receipt.ts";

/** What hidden episodes measured, as a receipt records it. */
export type Measurement = Pick<Receipt, "n_episodes" | "metrics" | "intervals" | "faults" | "benchmarks">;

export interface ScenarioPlan {
  isSuite: boolean;
  scenarios: readonly { name: string; manifest: Manifest }[];
}

/** `outcomes` has as many episodes of each scenario, in the order of play. */
export function measureRun({ isSuite, scenarios }: ScenarioPlan, outcomes: readonly EpisodeOutcome[]): Measurement {
  const each = outcomes.length / scenarios.length;
  const groups = scenarios.map((scenario, index) => ({
    ...scenario,
    outcomes: outcomes.slice(index * each, (index + 1) * each),
  }));
  const { n_episodes, metrics, intervals, faults } = aggregate(groups);
  const benchmarks = groups.map((group) => {
    const member = aggregate([group]);
    return { benchmark: group.name, n_episodes: each, metrics: member.metrics, intervals: member.intervals };
  });
  return { n_episodes, metrics, intervals, faults, ...(isSuite && { benchmarks }) };
}
