import type { Terms } from "../records/terms.ts";
import type { Attempt, Challenge, GetLeaderboardResponse, Task } from "./gen/ale/v1/evaluator_pb.ts";

export function taskOf(task: Task | undefined): Terms["task"] {
  const { benchmark = "", envConfig = {}, nEpisodes = 0, target, baseline } = task ?? {};
  return { benchmark, env_config: envConfig, n_episodes: nEpisodes, target, baseline };
}

/** Those of its receipt, where it shows one. */
export function termsOfAttempt(attempt: Attempt): Terms {
  if (attempt.result) return JSON.parse(attempt.result.receiptJson);
  return {
    task: taskOf(attempt.task),
    origin: attempt.origin,
    challenge: attempt.challenge || undefined,
    benchmark_digest: attempt.benchmarkDigest,
    policy_digest: attempt.policyDigest || undefined,
    n_episodes: attempt.episodesTotal,
  };
}

export function termsOfLeaderboard(challenge: string, board: GetLeaderboardResponse | Challenge): Terms {
  const { task, origin, benchmarkDigest, episodesTotal } = board;
  return { task: taskOf(task), origin, challenge, benchmark_digest: benchmarkDigest, n_episodes: episodesTotal };
}
