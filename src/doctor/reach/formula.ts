import type { ClauseNode } from "../../policy/planner/clause-tree.ts";

/** The numbers between two ends. An end that is excluded lies a hair inside. */
export type Interval = readonly [low: number, high: number];

/** What must be true at one instant. `source` is the clause that asks for it. */
export type Formula =
  | { kind: "within"; quantity: string; interval: Interval; source?: ClauseNode }
  | { kind: "all" | "any"; members: readonly Formula[] }
  /** Each is true at an instant of its own. */
  | { kind: "apart"; members: readonly Formula[] };

/** Far below any threshold that means something, and far above rounding. */
export const HAIR = 1e-9;
export const ALWAYS: Formula = { kind: "all", members: [] };

/** After so many steps the search gives up and assumes that the formula can hold. */
const MOST_STEPS = 20_000;

export function allOf(...members: Formula[]): Formula {
  return { kind: "all", members };
}

/** False only where no values of the quantities satisfy the formula, with the demands of `ignored` clauses dropped. */
export function canHold(formula: Formula, ignored: ReadonlySet<ClauseNode | undefined> = new Set()): boolean {
  let steps = 0;

  function search(demands: readonly Formula[], given: ReadonlyMap<string, Interval>): boolean {
    const known = new Map(given);
    const pending = [...demands];
    const choices: Extract<Formula, { members: unknown }>[] = [];
    steps += known.size;
    for (let next = pending.pop(); next; next = pending.pop()) {
      if (++steps > MOST_STEPS) return true;
      if (next.kind === "all") pending.push(...next.members);
      else if (next.kind === "any") choices.push(next);
      else if (next.kind !== "within") {
        if (!next.members.every((member) => search([member], new Map()))) return false;
      } else if (!ignored.has(next.source)) {
        const [low, high] = known.get(next.quantity) ?? [-Infinity, Infinity];
        const narrowed = [Math.max(low, next.interval[0]), Math.min(high, next.interval[1])] as const;
        if (narrowed[0] > narrowed[1]) return false;
        known.set(next.quantity, narrowed);
      }
    }
    const choice = choices.pop();
    return !choice || choice.members.some((option) => search([...choices, option], known));
  }

  return search([formula], new Map());
}

function sourcesOf(formula: Formula): ClauseNode[] {
  if (formula.kind !== "within") return formula.members.flatMap(sourcesOf);
  return formula.source ? [formula.source] : [];
}

/** Clauses that together rule the formula out, none of which can be left out. Earlier ones are kept in preference. */
export function conflictIn(formula: Formula): ClauseNode[] {
  const sources = [...new Set(sourcesOf(formula))];
  const ignored = new Set<ClauseNode>();
  for (const source of sources.toReversed()) {
    ignored.add(source);
    if (canHold(formula, ignored)) ignored.delete(source);
  }
  return sources.filter((source) => !ignored.has(source));
}
