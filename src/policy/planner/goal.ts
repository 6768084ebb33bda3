import type { Clause } from "../../env/clause.ts";
import { sum } from "../../math/portable.ts";
import { type ClauseNode, clauseTrees, needsEvery } from "./clause-tree.ts";

/** How near a condition is to what is wanted of it, in the current state. Higher is nearer. */
type Closeness = () => number;

/** What a member of `all` is worth for holding, so that a met one is not given up for a millimetre of another. */
const MET_BONUS = 0.05;

/** Bounded, so that no unit outweighs another without limit. */
function soften(margin: number): number {
  return margin / (1 + Math.abs(margin));
}

/** A member that is met at the start, such as `at_rest`, must often be given up on the way. It counts last. */
function closenessOfEvery(members: readonly ClauseNode[], wanted: boolean): Closeness {
  const parts = members.map((member) => {
    const isMet = (): boolean => member.clause.holds() === wanted;
    const closeness = closenessOf(member, wanted);
    return { isMet, wasMet: isMet(), worth: () => (isMet() ? 0 : Math.min(closeness(), 0) - MET_BONUS) };
  });
  const goals = parts.filter(({ wasMet }) => !wasMet);
  const kept = parts.filter(({ wasMet }) => wasMet);
  return () =>
    goals.every(({ isMet }) => isMet())
      ? -MET_BONUS * kept.filter(({ isMet }) => !isMet()).length
      : sum(goals.map(({ worth }) => worth())) - MET_BONUS * kept.length;
}

function closenessOf(node: ClauseNode, wanted: boolean): Closeness {
  const { clause, connective, members } = node;
  if (members.length > 0 && (connective === "all" || connective === "any")) {
    if (needsEvery(node, wanted)) return closenessOfEvery(members, wanted);
    const options = members.map((member) => closenessOf(member, wanted));
    return () => options.reduce((best, option) => Math.max(best, option()), -Infinity);
  }
  if (connective === "not") return closenessOf(members[0], !wanted);
  if (connective === "hold") return closenessOf(members[0], wanted);
  const sign = wanted ? 1 : -1;
  // A sequence's margin counts its remaining stages, which softening would blur.
  return connective === "sequence" ? () => sign * clause.margin() : () => soften(sign * clause.margin());
}

/**
 * The success clause's margins as one number to climb. The clause's own margin will not do: that of `all` is its
 * worst member's, which hides progress on the others. Call it at the episode's start.
 */
export function closenessToGoal(clauses: readonly Clause[]): Closeness {
  const roots = clauseTrees(clauses, "success");
  return roots.length === 1 ? closenessOf(roots[0], true) : closenessOfEvery(roots, true);
}
