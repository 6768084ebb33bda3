import type { Path } from "../../document/diagnostic.ts";
import type { ClauseInfo } from "./simulation.ts";

export type ClauseTone = "met" | "unmet" | "violated" | "clear" | "reward" | "start";

export function isWithin(path: Path, ancestor: Path): boolean {
  return ancestor.length <= path.length && ancestor.every((key, depth) => key === path[depth]);
}

/** Whether its holding works against the condition that it is part of, as under one `not`. */
export function isNegated(clause: ClauseInfo): boolean {
  const enclosing = clause.isLeaf ? clause.path : clause.path.slice(0, -1);
  return enclosing.filter((key) => key === "not").length % 2 === 1;
}

/** What a clause's state means for the episode. */
export function toneOf(clause: ClauseInfo, holds: boolean | undefined): ClauseTone {
  if (clause.kind !== "condition") return clause.kind === "range" ? "start" : "reward";
  const counts = holds !== isNegated(clause);
  if (clause.role === "failure") return counts ? "violated" : "clear";
  if (clause.role === "success") return counts ? "met" : "unmet";
  return counts ? "reward" : "clear";
}

/** Marks the innermost clause around the cursor with all inside it or, on a key above clauses, those below it. */
export function clausesAt(clauses: readonly ClauseInfo[], cursor: Path | undefined): boolean[] {
  const root = cursor && (clauses.findLast(({ path }) => isWithin(cursor, path))?.path ?? cursor);
  return clauses.map(({ path }) => root !== undefined && root.length > 0 && isWithin(path, root));
}
