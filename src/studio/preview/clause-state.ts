import { isWithin, type Path } from "../../core/diagnostic.ts";
import type { Clause } from "../../env/clause.ts";
import type { ClauseInfo } from "./simulation.ts";

type ClauseTone = "met" | "unmet" | "violated" | "clear" | "reward" | "start" | "event";

export function describeClauses(clauses: readonly Clause[]): ClauseInfo[] {
  const negations = clauses.filter((clause) => (clause.call?.name ?? clause.label) === "not");
  return clauses.map((clause) => {
    const { path, label, role, kind } = clause;
    const isNegated = negations.filter((not) => not !== clause && isWithin(path, not.path)).length % 2 === 1;
    const { unit, isLeaf } = clause.kind === "condition" ? clause : { unit: "", isLeaf: true };
    return { path, label, role, kind, unit, isLeaf, isNegated };
  });
}

/** What a clause's state means for the episode. */
export function toneOf(clause: ClauseInfo, holds: boolean | undefined): ClauseTone {
  if (clause.role === "event" && clause.kind === "term") return "event";
  if (clause.kind !== "condition") return clause.kind === "range" ? "start" : "reward";
  const counts = holds !== clause.isNegated;
  if (clause.role === "failure") return counts ? "violated" : "clear";
  if (clause.role === "success") return counts ? "met" : "unmet";
  return counts ? "reward" : "clear";
}

/** Marks the clauses at or below the cursor's key or, where there is none, the innermost one around it. */
export function clausesAt(clauses: readonly ClauseInfo[], cursor: Path = []): boolean[] {
  const isAbove = clauses.some(({ path }) => isWithin(path, cursor));
  const root = (isAbove ? cursor : clauses.findLast(({ path }) => isWithin(cursor, path))?.path) ?? [];
  return clauses.map(({ path }) => root.length > 0 && isWithin(path, root));
}
