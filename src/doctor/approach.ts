import type { Path } from "../core/diagnostic.ts";
import type { Clause } from "../env/clause.ts";
import { type ClauseNode, clauseTrees, needsEvery } from "../policy/planner/clause-tree.ts";
import { figure } from "./finding.ts";

/** How near one clause came to what the goal wants of it. Shortfalls are in the clause's unit. */
interface Attempt {
  node: ClauseNode;
  wanted: boolean;
  members: Attempt[];
  wasMet: boolean;
  /** At the start of the latest episode. */
  initial: number;
  least: number;
  /** The least share of an episode's initial shortfall that was left. It compares clauses of unlike units. */
  left: number;
}

function attemptAt(node: ClauseNode, wanted: boolean): Attempt {
  const members = node.members.map((member) => attemptAt(member, node.connective === "not" ? !wanted : wanted));
  return { node, wanted, members, wasMet: false, initial: 0, least: Infinity, left: 1 };
}

function record(attempt: Attempt, isStart: boolean): void {
  const { node, wanted, members } = attempt;
  for (const member of members) record(member, isStart);
  attempt.wasMet ||= !isStart && node.clause.holds() === wanted;
  if (attempt.wasMet || members.length > 0) return;
  const shortfall = Math.max(0, (wanted ? -1 : 1) * node.clause.margin());
  if (isStart) attempt.initial = shortfall;
  else attempt.least = Math.min(attempt.least, shortfall);
  if (attempt.initial > 0) attempt.left = Math.min(attempt.left, shortfall / attempt.initial);
}

/** Of the clauses that stood in the way, the one that came least close. */
function obstacleIn(attempt: Attempt): Attempt {
  const { node, wanted, members } = attempt;
  const obstacles = members.filter(({ wasMet }) => !wasMet).map(obstacleIn);
  if (obstacles.length === 0) return attempt;
  if (node.connective === "sequence" || obstacles.length === 1) return obstacles[0];
  const sign = needsEvery(node, wanted) ? 1 : -1;
  return obstacles.reduce((a, b) => (sign * (b.left - a.left) > 0 ? b : a));
}

function describe({ node, wanted, members, least }: Attempt): string {
  const { label, unit } = node.clause;
  if (members.length === 0) {
    const subject = wanted ? label : `not ${label}`;
    return `${subject} came least close: at best it was ${`${figure(least)} ${unit}`.trim()} short.`;
  }
  if (node.connective === "hold") return `${label} came least close: its condition was met, but not for long enough.`;
  const how = node.connective === "sequence" ? "in this order" : "at the same time";
  return `Each condition of this group was met, but never ${how}.`;
}

/** Follows the success clause over episodes, to say what kept them from it. */
export interface Approach {
  look(isStart: boolean): void;
  obstacle(): { path: Path; account: string };
}

export function followApproach(clauses: readonly Clause[]): Approach {
  const attempts = clauseTrees(clauses, "success").map((root) => attemptAt(root, true));
  return {
    look(isStart) {
      for (const attempt of attempts) record(attempt, isStart);
    },
    obstacle() {
      const [worst] = attempts
        .filter(({ wasMet }) => !wasMet)
        .map(obstacleIn)
        .sort((a, b) => b.left - a.left);
      if (worst) return { path: worst.node.clause.path, account: describe(worst) };
      return { path: ["success"], account: attempts.length > 0 ? "The goal was met only together with failure." : "" };
    },
  };
}
