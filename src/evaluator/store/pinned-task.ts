import type { Receipt } from "../../scoring/receipt.ts";
import type { ScoringRule } from "../../scoring/score.ts";
import type { EvalMode } from "../hosting/hosted.ts";

/** A resolved task, tied to one version of its benchmark. It is stored as JSON. */
export interface PinnedTask {
  task: Receipt["task"];
  rule: ScoringRule;
  digest: string;
  engine: string;
  /** Absent for an adapter. */
  bundleId?: string;
  seedBits: number;
  modes: EvalMode[];
  scenarios: string[];
}

export function totalEpisodes({ task, scenarios }: PinnedTask): number {
  return task.n_episodes * scenarios.length;
}

export function withParsedTask<Row extends { pinned: PinnedTask }>(row: Row): Row {
  return { ...row, pinned: JSON.parse(String(row.pinned)) };
}
