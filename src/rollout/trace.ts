import type { Clause } from "../benchmark/clause.ts";
import type { SimulatedEnv } from "../benchmark/env.ts";
import type { ClauseColumn, EpisodeTrace } from "./episode-job.ts";

export interface TraceWriter {
  /** Called after each applied step. */
  add(action: Float64Array, reward: number): void;
  finish(): EpisodeTrace;
}

function table(rows: readonly ArrayLike<number>[]): Float64Array {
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

/** Starts with the env's present state, which must be an episode's start. */
export function createTraceWriter(env: SimulatedEnv, keep: "actions" | "states"): TraceWriter {
  const actions: Float64Array[] = [];
  const frames: { qpos: Float64Array; mocap: number[]; reward: number; clauses: number[] }[] = [];

  function addFrame(reward: number): void {
    if (keep !== "states") return;
    const { qpos, mocap_pos, mocap_quat } = env.physics.data;
    frames.push({
      qpos: qpos.slice(),
      mocap: [...mocap_pos, ...mocap_quat],
      reward,
      clauses: env.clauses.map(readClause),
    });
  }

  addFrame(0);
  return {
    add(action, reward) {
      actions.push(action);
      addFrame(reward);
    },
    finish() {
      if (keep !== "states") return { actions: table(actions) };
      const states = {
        qpos: table(frames.map((frame) => frame.qpos)),
        mocap: table(frames.map((frame) => frame.mocap)),
        rewards: Float64Array.from(frames, (frame) => frame.reward),
        clauses: table(frames.map((frame) => frame.clauses)),
        columns: env.clauses.map(columnOf),
      };
      return { actions: table(actions), states };
    },
  };
}

/** Poses the scene as it was after `step` steps, without simulating. First reset the env with the episode's seed. */
export function showFrame({ physics }: SimulatedEnv, states: NonNullable<EpisodeTrace["states"]>, step: number): void {
  const { qpos, mocap_pos, mocap_quat } = physics.data;
  const mocap = states.mocap.subarray(step * (mocap_pos.length + mocap_quat.length));
  qpos.set(states.qpos.subarray(step * qpos.length, (step + 1) * qpos.length));
  mocap_pos.set(mocap.subarray(0, mocap_pos.length));
  mocap_quat.set(mocap.subarray(mocap_pos.length, mocap_pos.length + mocap_quat.length));
  physics.forward();
}
