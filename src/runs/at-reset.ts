// Starts on which the episode is already decided. The doctor samples starts for them, and a run looks at its own.
import type { EpisodeInfo, SimulatedEnv } from "../env/env.ts";
import { type ClauseNode, clauseTrees } from "../policy/planner/clause-tree.ts";

export type Verdict = "success" | "failure";

/** Plain data, which crosses threads. */
export interface HeldAtReset {
  verdict: Verdict;
  /** The clause to blame, or the whole condition. */
  subject: string;
  /** For how long it has yet to last. A `long` wait is a fault only if doing nothing sits it out. */
  wait: "none" | "short" | "long";
}

/** Seconds. A shorter wait only filters out flukes. A longer one can be the task itself, as in balancing. */
const LONG_WAIT = 1;

/** The steps for which the present state would have to last to make the condition hold. Infinite if it never would. */
export function stepsToWait({ clause, connective, members }: ClauseNode): number {
  if (clause.holds()) return 0;
  if (members.length === 0) return Infinity;
  if (connective === "hold") return stepsToWait(members[0]) + Number(clause.call?.args.steps ?? 1);
  if (connective === "all") return members.reduce((most, member) => Math.max(most, stepsToWait(member)), 0);
  if (connective === "any") return members.reduce((least, member) => Math.min(least, stepsToWait(member)), Infinity);
  if (connective === "sequence") return members.reduce((total, member) => total + Math.max(stepsToWait(member), 1), 0);
  return Infinity;
}

/** The innermost clause that alone makes `node` hold now, or after a wait. */
function culpritOf(node: ClauseNode): ClauseNode {
  const { connective, members } = node;
  if (connective === "any") return culpritOf(members.reduce((a, b) => (stepsToWait(b) < stepsToWait(a) ? b : a)));
  return members.length === 1 && connective !== "not" ? culpritOf(members[0]) : node;
}

/** Whether the verdict holds on the env's present start, looking through `hold` and `sequence`. */
export function heldAtReset(
  env: SimulatedEnv,
  info: EpisodeInfo,
  verdict: Verdict,
): { held: HeldAtReset; root?: ClauseNode; culprit?: ClauseNode } | undefined {
  // Failure wins a tie.
  if (verdict === "success" && info.failure) return undefined;
  const roots = clauseTrees(env.clauses, verdict);
  const root = roots.length === 1 ? roots[0] : undefined;
  const steps = info[verdict] ? 0 : root ? stepsToWait(root) : Infinity;
  const isLong = steps * env.controlPeriod >= LONG_WAIT;
  // A policy has the time to get out of a slow failure, such as standing still for too long.
  if (steps > env.maxSteps || (isLong && verdict === "failure")) return undefined;
  const culprit = root && culpritOf(root);
  const subject = culprit?.members.length === 0 ? culprit.clause.label : `The ${verdict} condition`;
  const wait = isLong ? "long" : root && !root.clause.holds() ? "short" : "none";
  return { held: { verdict, subject, wait }, root, culprit };
}

export function isEscapable({ verdict, wait }: HeldAtReset): boolean {
  return verdict === "failure" && wait !== "none";
}

const CONSEQUENCES = {
  success: "Those episodes take no skill. Tighten the goal, or start farther from it.",
  failure: "A policy has one step to get out of it. Loosen the clause, or start farther from it.",
};

/** `where` is such as "on 3 of 50 starts". */
export function describeHeld(held: HeldAtReset, where: string): string {
  const fact = `${held.subject} already holds at reset ${where}${held.wait === "none" ? "" : ", and only has to last"}.`;
  return `${fact} ${isEscapable(held) ? "A policy has under a second to get out of it." : CONSEQUENCES[held.verdict]}`;
}
