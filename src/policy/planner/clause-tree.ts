import { isWithin } from "../../core/diagnostic.ts";
import type { Clause } from "../../env/clause.ts";

export type ConditionClause = Extract<Clause, { kind: "condition" }>;

const CONNECTIVES = ["all", "any", "not", "hold", "sequence"] as const;

/** A condition with its members. A group that is none of the connectives counts as a leaf. */
export interface ClauseNode {
  clause: ConditionClause;
  connective: (typeof CONNECTIVES)[number] | undefined;
  members: ClauseNode[];
}

/** The outermost conditions of one role. They nest as their paths do. */
export function clauseTrees(clauses: readonly Clause[], role: Clause["role"]): ClauseNode[] {
  const roots: ClauseNode[] = [];
  let open: ClauseNode[] = [];
  for (const clause of clauses) {
    if (clause.kind !== "condition" || clause.role !== role) continue;
    // An adapter's group has no call, and says what it is in its label or its path.
    const words = clause.isLeaf ? [] : clause.call ? [clause.call.name] : [clause.label, clause.path.at(-1)];
    const node: ClauseNode = { clause, connective: CONNECTIVES.find((name) => words.includes(name)), members: [] };
    open = open.filter((group) => isWithin(clause.path, group.clause.path));
    (open.at(-1)?.members ?? roots).push(node);
    if (!clause.isLeaf) open.push(node);
  }
  return roots;
}

/** Whether `all` or `any`, when it should come out as `wanted`, needs that of every member rather than of one. */
export function needsEvery({ connective, members }: ClauseNode, wanted: boolean): boolean {
  // A group with no members never holds, like an empty `any`.
  return (connective === "all" && members.length > 0) === wanted;
}
