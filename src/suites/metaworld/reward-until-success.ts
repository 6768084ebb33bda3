import type { Condition } from "../../env/clause.ts";
import type { EpisodeMetric } from "../../env/protocol-env.ts";
import type { Physics } from "../../physics/physics.ts";

export interface RewardUntilSuccess extends EpisodeMetric {
  /** Takes in the step just made. */
  add(reward: number, success: Condition): void;
}

/** The original's evaluation ends an episode at its first success, so its return has no later step. */
export function rewardUntilSuccess(physics: Physics): RewardUntilSuccess {
  const [total, hasSucceeded] = [physics.allocateMemory(1), physics.allocateMemory(1)];
  return {
    name: "reward_until_success",
    add(reward, success) {
      if (hasSucceeded[0]) return;
      total[0] += reward;
      hasSucceeded[0] = Number(success.holds());
    },
    value: () => total[0],
  };
}
