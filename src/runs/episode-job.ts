import type { Clause } from "../env/clause.ts";
import type { RendererFacts } from "../env/renderer-facts.ts";
import type { Manifest } from "../manifest/manifest.ts";
import type { Seed } from "../math/rng.ts";
import type { EpisodeFault, NumberedOutcome, SuccessRule } from "../scoring/episode.ts";
import type { HeldAtReset } from "./at-reset.ts";
import type { EpisodeCause } from "./cause/group.ts";

/** The unit of work. Its result depends on nothing but itself and its run's setup. */
export interface EpisodeJob {
  /** Its place among the scenarios that the env_config selects. */
  scenario: number;
  episode: number;
  seed: Seed;
  /** On a hidden seed: nothing derived from it may reach the policy, and privileged policies are refused. */
  hidden: boolean;
  /** `actions` is enough to re-simulate; `states` adds what plays back without simulating. */
  keep?: "actions" | "states";
  /** Ends the episode at its start with this fault, and asks the policy nothing. */
  forfeit?: EpisodeFault;
}

/** What a setup's env_config selects, as plain data. */
export interface RunPlan {
  name: string;
  digest: string;
  revision: number;
  /** Where it is not our own. */
  engine?: string;
  /** Where an observation reads a camera. */
  renderer?: RendererFacts;
  manifest: Manifest;
  isSuite: boolean;
  scenarios: { name: string; manifest: Manifest; successRule?: SuccessRule }[];
}

export type ClauseColumn = Pick<Clause, "path" | "label" | "role" | "kind"> & { unit?: string };

/** Flat tables, a row for each step. Those of states have one more row at the front, for the start. */
export interface EpisodeTrace {
  actions: Float64Array;
  states?: {
    qpos: Float64Array;
    /** All positions, then all quaternions. */
    mocap: Float64Array;
    rewards: Float64Array;
    /** A column for each of the env's clauses: a condition's margin, a term's value, or NaN. */
    clauses: Float64Array;
    columns: ClauseColumn[];
  };
}

export interface EpisodeResult {
  outcome: NumberedOutcome;
  trace?: EpisodeTrace;
  /** Where its start had already decided it. Never kept from a hidden episode. */
  heldAtReset?: HeldAtReset;
  /** Where it ended with neither success nor a fault. Never kept from a hidden episode. */
  cause?: EpisodeCause;
  /** Of an adapter's last step, for its `metrics`. */
  info?: Record<string, unknown>;
  /** What a script printed. Never kept from a hidden episode. */
  logs?: string[];
}
