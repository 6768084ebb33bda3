import type { ClauseInfo, Row } from "./simulation.ts";

/** Steps in which an event acted, or the first that is judged by a new value of a variable. */
export interface Mark {
  label: string;
  isEvent: boolean;
  first: number;
  last: number;
}

export function marksOf(clauses: readonly ClauseInfo[], rows: readonly Row[]): Mark[] {
  const marks: Mark[] = [];
  for (const [place, { role, kind, path, label }] of clauses.entries()) {
    if (role !== "event" || kind !== "term") continue;
    const isEvent = path[0] === "events";
    for (let step = 1; step < rows.length; step++) {
      const count = rows[step].values[place];
      if (!(count > 0)) continue;
      if (count !== rows[step - 1].values[place]) marks.push({ label, isEvent, first: step, last: step });
      else if (isEvent) marks[marks.length - 1].last = step;
    }
  }
  return marks;
}
