import type { Scenario } from "../benchmark/benchmark.ts";
import type { SimulatedEnv } from "../benchmark/env.ts";
import { messageOf } from "../document/error.ts";
import type { Audit } from "../scoring/audit.ts";
import type { EpisodeFault, EpisodeOutcome } from "../scoring/episode.ts";
import { hiddenSeed } from "../scoring/seeds.ts";

type AuditedEpisode = Audit["episodes"][number];

export interface Resimulation {
  outcomes: EpisodeOutcome[];
  problems: string[];
}

export function nameEpisode({ receipt }: Audit, { scenario, episode }: AuditedEpisode): string {
  return `episode ${episode} of ${receipt.benchmarks?.[scenario]?.benchmark ?? receipt.task.benchmark}`;
}

/** Plays an episode's actions, and says what is wrong if it does not go as logged. */
function replay(env: SimulatedEnv, seed: bigint, { actions, fault, state_hash }: AuditedEpisode): string | undefined {
  env.reset({ seed });
  let ended = false;
  for (const [step, action] of actions.entries()) {
    if (ended) return `ends after ${step} steps, but has ${actions.length} actions`;
    try {
      const { terminated, truncated } = env.step(action);
      ended = terminated || truncated;
    } catch (error) {
      return `fails at step ${step}: ${messageOf(error)}`;
    }
  }
  if (!ended && !fault) return `has not ended after its ${actions.length} actions`;
  const hash = env.summary().state_hash;
  const neverBegan = fault && state_hash === "" && actions.length === 0;
  return hash === state_hash || neverBegan ? undefined : `gives the state hash ${hash}, not ${state_hash}`;
}

/** Re-simulates every episode of an audit bundle from its hidden seed. */
export async function resimulate(
  scenarios: readonly Scenario[],
  audit: Audit,
  onProgress?: (done: number, total: number) => void,
): Promise<Resimulation> {
  const { outcomes, problems }: Resimulation = { outcomes: [], problems: [] };
  for (const [index, scenario] of scenarios.entries()) {
    const env = await scenario.createEnv();
    try {
      for (const logged of audit.episodes.filter((episode) => episode.scenario === index)) {
        const { episode, fault } = logged;
        const problem = replay(env, hiddenSeed(audit.seed_key, index, episode, audit.receipt.seed_bits), logged);
        if (problem) problems.push(`${nameEpisode(audit, logged)} ${problem}`);
        const asFaulted = fault && { metrics: fault.metrics, fault: { code: fault.code, message: "" } as EpisodeFault };
        outcomes.push({ episode, ...env.summary(), ...asFaulted });
        onProgress?.(outcomes.length, audit.episodes.length);
      }
    } finally {
      env.close();
    }
  }
  return { outcomes, problems };
}
