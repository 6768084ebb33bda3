import { isWithin } from "../core/diagnostic.ts";
import type { Scenario } from "../env/benchmark.ts";
import type { Clause } from "../env/clause.ts";
import type { SimulatedEnv } from "../env/env.ts";
import { breaksPhysics } from "../physics/engine/divergence.ts";
import { createPolicy } from "../policy/create-policy.ts";
import type { LoadedPolicy } from "../policy/loaded-policy.ts";
import { Episode } from "../runs/episode.ts";
import type { EpisodeFault } from "../scoring/episode.ts";
import type { Approach } from "./approach.ts";
import type { Pause, Progress } from "./pace.ts";

export type TrialPolicy = Exclude<Progress["stage"], "starts">;
type RewardTerm = Extract<Clause, { kind: "term" }>;

/** One practice episode, as `run --policy POLICY --seed SEED` plays it. */
export interface Trial {
  policy: TrialPolicy;
  seed: number;
  success: boolean;
  steps: number;
  reward: number;
  /** What each of `rewardTerms` paid in all. */
  paid: number[];
  fault?: EpisodeFault;
  /** The physics broke down from this start, and does so under zero actions too. */
  isSceneUnstable?: boolean;
}

const EPISODES: Record<TrialPolicy, number> = { zero: 10, random: 10, reference: 10, planner: 3 };
const STEPS_BETWEEN_PAUSES = { planner: 5, others: 200 };

/** The terms whose sum is the reward. */
export function rewardTerms(clauses: readonly Clause[]): RewardTerm[] {
  const outermost: RewardTerm[] = [];
  for (const clause of clauses) {
    const last = outermost.at(-1);
    if (clause.kind === "term" && clause.role === "reward" && !(last && isWithin(clause.path, last.path)))
      outermost.push(clause);
  }
  return outermost;
}

async function play(
  env: SimulatedEnv,
  loaded: LoadedPolicy,
  { policy, seed }: Pick<Trial, "policy" | "seed">,
  pause: Pause,
  approach?: Approach,
): Promise<Trial> {
  const terms = rewardTerms(env.clauses);
  const paid = terms.map(() => 0);
  const stride = STEPS_BETWEEN_PAUSES[policy === "planner" ? policy : "others"];
  const episode = new Episode(env, loaded, { episode: seed, seed, hidden: false });
  approach?.look(true);
  try {
    while (!episode.done) {
      if (episode.steps % stride === 0)
        await pause({ stage: policy, done: seed, total: EPISODES[policy], step: episode.steps });
      if (!(await episode.step())) break;
      for (const [place, term] of terms.entries()) paid[place] += term.value();
      approach?.look(false);
    }
  } catch (error) {
    if (!breaksPhysics(error)) throw error;
    const fault = { code: "diverged", message: error.message } as const;
    return { policy, seed, success: false, steps: episode.steps, reward: 0, paid, fault, isSceneUnstable: true };
  }
  const { success, steps, cumulative_reward: reward, fault } = episode.result().outcome;
  return { policy, seed, success, steps, reward, paid, fault };
}

/** Plays a policy from the first seeds. The planner is slow, so it stops at its first success. */
export async function runTrials(
  env: SimulatedEnv,
  scenario: Scenario,
  policy: TrialPolicy,
  pause: Pause,
  approach?: Approach,
): Promise<Trial[]> {
  const loaded = await createPolicy({ kind: policy }, { env, scenario });
  const trials: Trial[] = [];
  try {
    for (let seed = 0; seed < EPISODES[policy]; seed++) {
      trials.push(await play(env, loaded, { policy, seed }, pause, approach));
      if (policy === "planner" && trials[seed].success) break;
    }
  } finally {
    await loaded.close?.();
  }
  return trials;
}
