import type { EpisodeFault, EpisodeOutcome } from "../../scoring/episode.ts";
import type { Finding } from "./finding.ts";
import type { Goal, Readings } from "./goal.ts";
import { historyOf } from "./history.ts";
import { whyNeverHeld } from "./shortfall.ts";
import { whyHeld } from "./witness.ts";

export interface Explanation extends Finding {
  ending: "success" | "failure" | "timeout" | "fault";
}

type Ending = Pick<EpisodeOutcome, "success" | "failure" | "fault">;

const FAULTS: Record<EpisodeFault["code"], string> = {
  "policy-error": "The policy raised an error.",
  "policy-timeout": "The policy took too long.",
  "policy-memory": "The policy ran out of memory.",
  "bad-action": "The policy gave an action that is not valid.",
  diverged: "The policy's actions broke the simulation.",
  "not-finite": "The policy's actions left a formula of the benchmark without a finite value.",
  abandoned: "The episode was abandoned.",
};

/** All that the outcome alone can say: for a benchmark without clauses, or a result that has no cause stored. */
export function explainOutcome({ success, failure, fault }: Ending): Explanation {
  if (fault) return { ending: "fault", key: `fault:${fault.code}`, summary: FAULTS[fault.code], reasons: [] };
  if (success) return { ending: "success", key: "success", summary: "The goal was met.", reasons: [] };
  if (failure) return { ending: "failure", key: "failure", summary: "The failure condition held.", reasons: [] };
  return { ending: "timeout", key: "timeout", summary: "The episode ended without success.", reasons: [] };
}

/** How an episode ended and why, by the logic of its goal. Where the readings do not bear the outcome out, it blames no clause. */
export function explainEpisode(outcome: Ending, goal: Goal, readings: Readings): Explanation {
  const plain = explainOutcome(outcome);
  const { ending } = plain;
  const root = ending === "failure" ? goal.failure : goal.success;
  if (ending === "fault" || !root || readings.lastStep < 1) return plain;
  const step = historyOf(root, readings, 1).indexOf(true);
  if (ending === "timeout") return step < 0 ? { ending, ...whyNeverHeld(root, readings) } : plain;
  if (step < 0) return plain;
  const found = whyHeld(root, readings, step);
  return { ending, ...found, summary: ending === "failure" ? `Failure condition: ${found.summary}` : found.summary };
}
