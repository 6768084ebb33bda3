import type { RunPlan } from "../runs/episode-job.ts";
import { aggregate } from "../scoring/aggregate.ts";
import type { EpisodeOutcome } from "../scoring/episode.ts";
import type { Receipt } from "./receipt.ts";

/** What hidden episodes measured, as a receipt records it. */
export type Measurement = Pick<
  Receipt,
  "n_episodes" | "success_rule" | "metrics" | "intervals" | "faults" | "benchmarks"
>;

export type ScenarioPlan = Pick<RunPlan, "isSuite" | "scenarios" | "renderer">;

function ruleOf({ success_rule }: Pick<Receipt, "success_rule">): Pick<Receipt, "success_rule"> {
  return success_rule ? { success_rule } : {};
}

/** `outcomes` has as many episodes of each scenario, in the order of play. */
export function measureRun({ isSuite, scenarios }: ScenarioPlan, outcomes: readonly EpisodeOutcome[]): Measurement {
  const each = outcomes.length / scenarios.length;
  const groups = scenarios.map((scenario, index) => ({
    ...scenario,
    outcomes: outcomes.slice(index * each, (index + 1) * each),
  }));
  const whole = aggregate(groups);
  const { n_episodes, metrics, intervals, faults } = whole;
  const benchmarks = groups.map((group) => {
    const member = aggregate([group]);
    return {
      benchmark: group.name,
      n_episodes: each,
      ...ruleOf(member),
      metrics: member.metrics,
      intervals: member.intervals,
    };
  });
  return { n_episodes, ...ruleOf(whole), metrics, intervals, faults, ...(isSuite && { benchmarks }) };
}
