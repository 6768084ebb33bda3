import { type Explanation, explainEpisode } from "../../runs/cause/explain.ts";
import type { Goal } from "../../runs/cause/goal.ts";
import type { EpisodeOutcome } from "../../scoring/episode.ts";
import type { Row } from "./simulation.ts";

export interface Verdict extends Explanation {
  headline: string;
}

/** Says how the episode on screen ended, which clauses decided it, and how near it came. */
export function explain(outcome: EpisodeOutcome, goal: Goal, rows: readonly Row[]): Verdict {
  const { steps, fault } = outcome;
  const explanation = explainEpisode(outcome, goal, {
    lastStep: rows.length - 1,
    holds: (clause, step) => rows[step].holds[clause],
    margin: (clause, step) => rows[step].values[clause],
  });
  const headlines = {
    fault: `Stopped at step ${steps}. ${fault?.message}`,
    success: `Succeeded in ${steps} steps.`,
    failure: `Failed at step ${steps}.`,
    timeout: `No success in ${steps} steps.`,
  };
  return { ...explanation, headline: headlines[explanation.ending] };
}
