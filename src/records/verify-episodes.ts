import { messageOf } from "../core/error.ts";
import type { Scenario } from "../env/benchmark.ts";
import type { SimulatedEnv } from "../env/env.ts";
import { resimulate } from "../runs/resimulate.ts";
import type { EpisodeFault, EpisodeOutcome } from "../scoring/episode.ts";
import { hiddenSeed } from "../scoring/seeds.ts";
import type { Audit } from "./audit.ts";

type AuditedEpisode = Audit["episodes"][number];

export function nameEpisode({ receipt }: Audit, { scenario, episode }: AuditedEpisode): string {
  return `episode ${episode} of ${receipt.benchmarks?.[scenario]?.benchmark ?? receipt.task.benchmark}`;
}

/** Plays an episode's actions, and says what is wrong if it does not go as logged. */
function replay(env: SimulatedEnv, seed: bigint, { actions, fault, state_hash }: AuditedEpisode): string | undefined {
  env.reset({ seed });
  try {
    if (!resimulate(env, actions) && !fault) return `has not ended after its ${actions.length} actions`;
  } catch (error) {
    return `fails at step ${env.summary().steps}: ${messageOf(error)}`;
  }
  const { steps, state_hash: hash } = env.summary();
  if (steps < actions.length) return `ends after ${steps} steps, but has ${actions.length} actions`;
  const neverBegan = fault && state_hash === "" && actions.length === 0;
  return hash === state_hash || neverBegan ? undefined : `gives the state hash ${hash}, not ${state_hash}`;
}

/** Re-simulates every episode of an audit bundle from its hidden seed. */
export async function resimulateAudit(
  scenarios: readonly Scenario[],
  audit: Audit,
  onProgress?: (done: number, total: number) => void,
): Promise<{ outcomes: EpisodeOutcome[]; problems: string[] }> {
  const outcomes: EpisodeOutcome[] = [];
  const problems: string[] = [];
  for (const [index, scenario] of scenarios.entries()) {
    const env = await scenario.createEnv();
    try {
      for (const logged of audit.episodes.filter((episode) => episode.scenario === index)) {
        const { episode, fault } = logged;
        const problem = replay(env, hiddenSeed(audit.seed_key, index, episode, audit.receipt.seed_bits), logged);
        if (problem) problems.push(`${nameEpisode(audit, logged)} ${problem}`);
        const asFaulted = fault && { metrics: fault.metrics, fault: { code: fault.code, message: "" } as EpisodeFault };
        outcomes.push({ ...env.summary(), ...asFaulted });
        onProgress?.(outcomes.length, audit.episodes.length);
      }
    } finally {
      env.close();
    }
  }
  return { outcomes, problems };
}
