import { counted } from "../core/counted.ts";
import { standInWarning } from "../env/renderer-facts.ts";
import { describeHeld, type HeldAtReset } from "./at-reset.ts";
import type { RunPlan } from "./episode-job.ts";

/** Why a run's figures may not mean what they seem to. */
export interface RunWarning {
  code: string;
  message: string;
}

export function warnOfStandIns({ renderer }: RunPlan): RunWarning[] {
  const message = standInWarning(renderer);
  return message ? [{ code: "stand-in-assets", message }] : [];
}

/** `held` has, for each scenario, a place for each of its `episodes`. They start from `seed`. */
export function warnOfStarts(
  plan: RunPlan,
  held: readonly (HeldAtReset | undefined)[][],
  { episodes, seed }: { episodes: number; seed: number },
): RunWarning[] {
  return plan.scenarios.flatMap(({ name }, scenario) => {
    const groups = new Map<string, { first: HeldAtReset; episode: number; count: number }>();
    for (const [episode, first] of held[scenario].entries()) {
      if (!first) continue;
      const key = `${first.verdict} ${first.subject}`;
      const group = groups.get(key) ?? { first, episode, count: 0 };
      groups.set(key, group);
      group.count++;
    }
    return Array.from(groups.values(), ({ first, episode, count }) => {
      const where = `in ${count} of ${counted(episodes, "episode")}, such as seed ${seed + episode}`;
      const message = describeHeld(first, `(before any action) ${where}`);
      return { code: `${first.verdict}-at-reset`, message: plan.isSuite ? `${name}: ${message}` : message };
    });
  });
}
