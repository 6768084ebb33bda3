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

/** Shows the scene and its variables as they were after `step` steps. First reset the env with the episode's seed. */
export function showFrame({ physics, clauses }: SimulatedEnv, states: States, step: number): void {
  const { qpos, mocap_pos, mocap_quat } = physics.data;
  const mocap = states.mocap.subarray(step * (mocap_pos.length + mocap_quat.length));
  qpos.set(states.qpos.subarray(step * qpos.length, (step + 1) * qpos.length));
  mocap_pos.set(mocap.subarray(0, mocap_pos.length));
  mocap_quat.set(mocap.subarray(mocap_pos.length, mocap_pos.length + mocap_quat.length));
  physics.forward();
  for (const clause of clauses) {
    if (clause.kind !== "term" || !clause.happening) continue;
    const column = states.columns.findIndex(({ path }) => String(path) === String(clause.path));
    if (column >= 0) clause.happening.recall(states.clauses[step * states.columns.length + column]);
  }
}
