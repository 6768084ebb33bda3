import type { EpisodeOutcome } from "../../scoring/episode.ts";
import type { ClauseInfo, Row } from "./simulation.ts";

/** A clause's part in how an episode ended. */
interface Reason {
  /** Its place among the clauses. */
  clause: number;
  /** The step to look at. */
  step: number;
  text: string;
}

export interface Verdict {
  outcome: "success" | "failure" | "timeout" | "fault";
  headline: string;
  reasons: Reason[];
}

/** Three significant digits, without an exponent for the sizes that robots have. */
export function formatQuantity(value: number, unit = ""): string {
  const digits = Math.abs(value) >= 100 ? value.toFixed(0) : String(Number(value.toPrecision(3)));
  return `${digits.replace(/^-/, "−")} ${unit}`.trim();
}

/** A leaf as its condition needs it: under `not`, its margin changes sign and holding counts against. */
function leavesOf(clauses: readonly ClauseInfo[], role: ClauseInfo["role"]): Leaf[] {
  return [...clauses.entries()]
    .filter(([, clause]) => clause.role === role && clause.kind === "condition" && clause.isLeaf)
    .map(([place, clause]) => {
      const negated = clause.isNegated;
      return {
        place,
        unit: clause.unit,
        name: negated ? `not ${clause.label}` : clause.label,
        counts: (row) => row.holds[place] !== negated,
        margin: (row) => (negated ? -row.values[place] : row.values[place]),
      };
    });
}

interface Leaf {
  place: number;
  name: string;
  unit: string;
  counts(row: Row): boolean;
  margin(row: Row): number;
}

function triggers(clauses: readonly ClauseInfo[], rows: readonly Row[]): Reason[] {
  const step = rows.length - 1;
  return leavesOf(clauses, "failure")
    .filter((leaf) => leaf.counts(rows[step]))
    .map(({ place, name, unit, margin }) => ({
      clause: place,
      step,
      text: `${name} held, by ${formatQuantity(margin(rows[step]), unit)}.`,
    }));
}

/** The start is no step, so nothing can succeed there. */
function shortfalls(clauses: readonly ClauseInfo[], rows: readonly Row[]): Reason[] {
  const steps = [...rows.keys()].slice(1);
  if (steps.length === 0) return [];
  const leaves = leavesOf(clauses, "success");
  const never = leaves.filter((leaf) => !steps.some((step) => leaf.counts(rows[step])));
  if (never.length > 0)
    return never.map(({ place, name, unit, margin }) => {
      const step = steps.reduce((best, each) => (margin(rows[each]) > margin(rows[best]) ? each : best));
      const gap = formatQuantity(-margin(rows[step]), unit);
      return { clause: place, step, text: `${name} never held. It came within ${gap}, at step ${step}.` };
    });
  return leaves.map(({ place, name, counts }) => {
    const held = steps.filter((step) => counts(rows[step]));
    const step = held[held.length - 1];
    return {
      clause: place,
      step,
      text: `${name} held for ${held.length} of ${steps.length} steps, last at step ${step}.`,
    };
  });
}

/** Says how an episode ended, which clauses decided it, and how near it came. */
export function explain(outcome: EpisodeOutcome, clauses: readonly ClauseInfo[], rows: readonly Row[]): Verdict {
  const { steps, fault, success, failure } = outcome;
  if (fault) return { outcome: "fault", headline: `Stopped at step ${steps}. ${fault.message}`, reasons: [] };
  if (success) return { outcome: "success", headline: `Succeeded in ${steps} steps.`, reasons: [] };
  if (failure) return { outcome: "failure", headline: `Failed at step ${steps}.`, reasons: triggers(clauses, rows) };
  return { outcome: "timeout", headline: `No success in ${steps} steps.`, reasons: shortfalls(clauses, rows) };
}
