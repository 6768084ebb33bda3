/** Why an episode counts at its worst. Only `code` may leave a hidden episode. */
export interface EpisodeFault {
  code: "policy-error" | "policy-timeout" | "policy-memory" | "bad-action" | "diverged" | "not-finite" | "abandoned";
  message: string;
}

/** Either the first success ends an episode, or the episode runs on and a success at any step counts, or none is defined. */
export const SUCCESS_RULES = ["ends_episode", "any_step", "none"] as const;
export type SuccessRule = (typeof SUCCESS_RULES)[number];

export function successRuleOf(terminatesOnSuccess: unknown): SuccessRule {
  return terminatesOnSuccess === false ? "any_step" : "ends_episode";
}

/** An episode so far, with the keys of `run --json`. */
export interface EpisodeOutcome {
  steps: number;
  success: boolean;
  failure: boolean;
  cumulative_reward: number;
  /** Covers the start and the state after every step. */
  state_hash: string;
  /** Each metric of the manifest, as measured. `countedValue` says what it counts as. */
  metrics: Record<string, number>;
  /** Set by whoever drives the env, never by the env. */
  fault?: EpisodeFault;
}

/** With its place among its benchmark's episodes in a run. */
export type NumberedOutcome = EpisodeOutcome & { episode: number };
