import type { Clause } from "../env/clause.ts";
import type { SimulatedEnv } from "../env/env.ts";
import type { ClauseColumn, EpisodeTrace } from "./episode-job.ts";

export type States = NonNullable<EpisodeTrace["states"]>;

export function table(rows: readonly ArrayLike<number>[]): Float64Array {
  const width = rows[0]?.length ?? 0;
  const flat = new Float64Array(rows.length * width);
  for (const [index, row] of rows.entries()) flat.set(row, index * width);
  return flat;
}

/** A condition's margin, a term's value, or NaN. */
export function readClause(clause: Clause): number {
  if (clause.kind === "condition") return clause.margin();
  return clause.kind === "term" ? clause.value() : Number.NaN;
}

function columnOf(clause: Clause): ClauseColumn {
  const { path, label, role, kind } = clause;
  return { path, label, role, kind, ...(clause.kind === "condition" && { unit: clause.unit }) };
}

/** The states of an episode, from the env's present one, which must be its start. */
export class StateLog {
  private readonly qpos: Float64Array[] = [];
  private readonly mocap: number[][] = [];
  private readonly clauses: number[][] = [];
  private readonly rewards: number[] = [];
  private judged?: number[];

  constructor(private readonly env: SimulatedEnv) {
    this.add(0);
  }

  /** For the env's `onJudged`. Without it, the clauses are read after the step. */
  readonly judge = (): void => {
    this.judged = this.env.clauses.map(readClause);
  };

  add(reward: number): void {
    const { qpos, mocap_pos, mocap_quat } = this.env.physics.data;
    this.qpos.push(qpos.slice());
    this.mocap.push([...mocap_pos, ...mocap_quat]);
    this.clauses.push(this.judged ?? this.env.clauses.map(readClause));
    this.judged = undefined;
    this.rewards.push(reward);
  }

  finish(): States {
    const [qpos, mocap, clauses] = [this.qpos, this.mocap, this.clauses].map(table);
    return { qpos, mocap, rewards: Float64Array.from(this.rewards), clauses, columns: this.env.clauses.map(columnOf) };
  }
}

/** Gives what shows the scene, its variables and events' edits as they were after a step. `env` is at the episode's start. */
export function frameShower({ physics, clauses }: SimulatedEnv, states: States): (step: number) => void {
  const happenings = clauses.flatMap((clause) => {
    const column = states.columns.findIndex(({ path }) => String(path) === String(clause.path));
    if (clause.kind !== "term" || !clause.happening || column < 0) return [];
    return { ...clause.happening, countAt: (step: number) => states.clauses[step * states.columns.length + column] };
  });
  const editors = happenings.filter(({ redo }) => redo);
  const undoEdits = editors.length > 0 ? physics.saveModel() : undefined;
  let edited = 0;

  function recall(step: number): void {
    for (const { recall, countAt } of happenings) recall(countAt(step));
  }

  // An edit may build on those before it, so going back begins from the start.
  function editUpTo(step: number): void {
    if (step < edited) {
      undoEdits?.();
      edited = 0;
    }
    while (edited < step) {
      edited++;
      const acting = editors.filter(({ countAt }) => countAt(edited) > 0);
      if (acting.length > 0) recall(edited);
      for (const { redo, countAt } of acting) redo?.(countAt(edited));
    }
  }

  return (step) => {
    if (undoEdits) editUpTo(step);
    const { qpos, mocap_pos, mocap_quat } = physics.data;
    const mocap = states.mocap.subarray(step * (mocap_pos.length + mocap_quat.length));
    qpos.set(states.qpos.subarray(step * qpos.length, (step + 1) * qpos.length));
    mocap_pos.set(mocap.subarray(0, mocap_pos.length));
    mocap_quat.set(mocap.subarray(mocap_pos.length, mocap_pos.length + mocap_quat.length));
    physics.forward();
    recall(step);
  };
}
