import type { Receipt } from "../../records/receipt.ts";
import type { ScoringRule } from "../../scoring/score.ts";
import type { EvalMode } from "../hosting/hosted.ts";

/** A resolved task, tied to one version of its benchmark. It is stored as JSON. */
export interface PinnedTask {
  task: Receipt["task"];
  rule: ScoringRule;
  /** As it was when the task was set. Absent in the first release's attempts. */
  origin?: Receipt["origin"];
  digest: string;
  engine: string;
  revision: number;
  renderer?: Receipt["renderer"];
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
  return { ...row, pinned: { revision: 1, ...JSON.parse(String(row.pinned)) } };
}
