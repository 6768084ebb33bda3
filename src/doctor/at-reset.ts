import type { SimulatedEnv } from "../benchmark/env.ts";
import { breaksPhysics } from "../physics/divergence.ts";
import { zeroAction } from "../policy/baselines.ts";
import { type ClauseNode, clauseTrees } from "../policy/planner/clause-tree.ts";
import { findingAt, share } from "./finding.ts";
import type { StartCheck } from "./start-check.ts";

/** Seconds. A shorter wait only filters out flukes. A longer one can be the task itself, as in balancing. */
const LONG_WAIT = 1;
/** On how many starts a long wait is sat out. */
const MOST_WAITS = 3;

/** The steps for which the present state would have to last to make the condition hold. Infinite if it never would. */
function stepsToWait({ clause, connective, members }: ClauseNode): number {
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

function succeedsByWaiting(env: SimulatedEnv, goal: ClauseNode): boolean {
  const restore = env.checkpoint();
  const idle = zeroAction(env.actionSpace);
  try {
    while (stepsToWait(goal) < Infinity) {
      const { info, terminated, truncated } = env.step(idle);
      if (info.success || terminated || truncated) return info.success;
    }
  } catch (error) {
    // The idle episodes report it.
    if (!breaksPhysics(error)) throw error;
  } finally {
    restore();
  }
  return false;
}

const CONSEQUENCES = {
  success: "Those episodes take no skill. Tighten the goal, or start farther from it.",
  failure: "A policy has one step to get out of it. Loosen the clause, or start farther from it.",
};

/** Finds the starts on which the episode is already decided, looking through `hold` and `sequence`. */
export function atResetCheck(env: SimulatedEnv, role: "success" | "failure"): StartCheck {
  const roots = clauseTrees(env.clauses, role);
  const root = roots.length === 1 ? roots[0] : undefined;
  const found = new Map<ClauseNode | undefined, { seeds: number[]; isDelayed: boolean }>();
  let waits = 0;
  let isWaitingEnough = false;

  function isDecidedAfterWait(node: ClauseNode): boolean {
    const steps = stepsToWait(node);
    if (steps > env.maxSteps) return false;
    if (steps * env.controlPeriod < LONG_WAIT) return true;
    // A policy has the time to get out of a slow failure, such as standing still for too long.
    if (role === "failure") return false;
    if (!isWaitingEnough && waits++ < MOST_WAITS) isWaitingEnough = succeedsByWaiting(env, node);
    return isWaitingEnough;
  }

  return {
    look({ info }, seed) {
      // Failure wins a tie.
      if (role === "success" && info.failure) return;
      if (!info[role] && !(root && isDecidedAfterWait(root))) return;
      const culprit = root && culpritOf(root);
      const entry = found.get(culprit) ?? { seeds: [], isDelayed: root !== undefined && !root.clause.holds() };
      found.set(culprit, entry);
      entry.seeds.push(seed);
    },
    findings: (starts) =>
      [...found].map(([culprit, { seeds, isDelayed }]) => {
        const subject = culprit && culprit.members.length === 0 ? culprit.clause.label : `The ${role} condition`;
        const where = `on ${share(seeds.length, starts)} sampled starts, such as seed ${seeds[0]}`;
        const fact = `${subject} already holds at reset ${where}${isDelayed ? ", and only has to last" : ""}.`;
        const isEscapable = isDelayed && role === "failure";
        return findingAt(
          culprit?.clause.path ?? [role],
          isEscapable ? "warning" : "error",
          `${role}-at-reset`,
          `${fact} ${isEscapable ? "A policy has under a second to get out of it." : CONSEQUENCES[role]}`,
        );
      }),
  };
}
