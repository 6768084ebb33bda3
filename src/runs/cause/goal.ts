import type { Clause } from "../../env/clause.ts";
import { type ClauseNode, clauseTrees } from "../../policy/planner/clause-tree.ts";

/** A condition with its members, as plain data that crosses threads. */
export interface GoalNode {
  connective: ClauseNode["connective"];
  members: GoalNode[];
  /** Its place among the env's clauses. */
  clause: number;
  /** Where it is written, such as `success.all.0.joint_above`. Unlike its label, it has no parameter's value in it. */
  path: string;
  label: string;
  unit: string;
  /** Of a `hold`. */
  steps: number;
}

/** What ends an episode. A benchmark that lists no clause for one of them lacks it here. */
export interface Goal {
  success?: GoalNode;
  failure?: GoalNode;
}

/** What the conditions without members read in one episode. Step 0 is the start, which decides nothing. */
export interface Readings {
  lastStep: number;
  holds(clause: number, step: number): boolean;
  /** With margins, the reasons also say how near a condition came. */
  margin?(clause: number, step: number): number;
}

export function goalOf(clauses: readonly Clause[]): Goal {
  const places = new Map(clauses.map((clause, place) => [clause, place]));
  function plain({ clause, connective, members }: ClauseNode): GoalNode {
    const isGroup = connective !== undefined && members.length > 0;
    return {
      connective: isGroup ? connective : undefined,
      members: isGroup ? members.map(plain) : [],
      clause: places.get(clause) as number,
      path: clause.path.join("."),
      label: clause.label,
      unit: clause.unit,
      steps: Number(clause.call?.args.steps ?? 1),
    };
  }
  function root(role: keyof Goal, connective: "all" | "any"): GoalNode | undefined {
    const members = clauseTrees(clauses, role).map(plain);
    return members.length > 1 ? { ...members[0], connective, members, path: role } : members[0];
  }
  return { success: root("success", "all"), failure: root("failure", "any") };
}

export function leavesOf(node: GoalNode | undefined): GoalNode[] {
  if (!node) return [];
  return node.connective ? node.members.flatMap(leavesOf) : [node];
}

/** A condition in words, such as `a and (b or not c)`. */
function nameOf({ connective, members, label, steps }: GoalNode): string {
  const names = members.map(nameAsPart);
  if (connective === "not") return `not ${names[0]}`;
  if (connective === "hold") return `${names[0]} for ${steps} steps`;
  return connective ? names.join({ all: " and ", any: " or ", sequence: ", then " }[connective]) : label;
}

/** In brackets, where it could otherwise run into its neighbours. */
export function nameAsPart(node: GoalNode): string {
  const isCompound = node.members.length > 1 || node.connective === "hold";
  if (!isCompound && node.connective && node.connective !== "not") return nameAsPart(node.members[0]);
  return isCompound ? `(${nameOf(node)})` : nameOf(node);
}

/** Whether `all` or `any` needs every member to come out as `wanted`, rather than one. */
export function needsEveryMember({ connective }: GoalNode, wanted: boolean): boolean {
  return (connective === "all") === wanted;
}
