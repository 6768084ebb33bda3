/** Why an episode counts at its worst. Only `code` may leave a hidden episode. */
export interface EpisodeFault {
  code: "policy-error" | "policy-timeout" | "policy-memory" | "bad-action" | "diverged" | "abandoned";
  message: string;
}

/** One finished episode, with the keys of `run --json`. */
export interface EpisodeOutcome {
  episode: number;
  steps: number;
  success: boolean;
  failure: boolean;
  cumulative_reward: number;
  state_hash: string;
  /** As measured; aggregation replaces them with the worst where there is a `fault`. */
  metrics: Record<string, number>;
  fault?: EpisodeFault;
}
