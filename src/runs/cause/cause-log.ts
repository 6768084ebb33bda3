import type { Clause, Condition } from "../../env/clause.ts";
import type { EpisodeOutcome } from "../../scoring/episode.ts";
import { type Explanation, explainEpisode } from "./explain.ts";
import { type Goal, goalOf, leavesOf } from "./goal.ts";

/** Notes whether each leaf of the goal holds, step by step. It reads no margin, since those can be slow. */
export class CauseLog {
  private readonly goal: Goal;
  private readonly leaves: { place: number; condition: Condition; held: boolean[] }[];
  private lastStep = 0;

  constructor(clauses: readonly Clause[]) {
    this.goal = goalOf(clauses);
    this.leaves = [...leavesOf(this.goal.success), ...leavesOf(this.goal.failure)].map(({ clause: place }) => ({
      place,
      condition: clauses[place] as Condition,
      held: [false],
    }));
  }

  /** Call it as each step is judged. */
  add(): void {
    this.lastStep++;
    for (const { condition, held } of this.leaves) held.push(condition.holds());
  }

  explain(outcome: EpisodeOutcome): Explanation {
    const heldBy = new Map(this.leaves.map(({ place, held }) => [place, held]));
    const holds = (clause: number, step: number): boolean => heldBy.get(clause)?.[step] ?? false;
    return explainEpisode(outcome, this.goal, { lastStep: this.lastStep, holds });
  }
}
