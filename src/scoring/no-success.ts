// A benchmark may define no success. Its results keep the key `success_rate`, whose 0 is then no rate.
import { RATES_OF_SUCCESS } from "../manifest/metrics.ts";
import type { SuccessRule } from "./episode.ts";

/** A result, a receipt, or a member of either. */
export interface Judged {
  success_rule?: SuccessRule;
  benchmarks?: readonly { benchmark: string; success_rule?: SuccessRule }[];
}

/** A suite's rate is a mean over its members, so it needs that of each. */
export function lacksSuccess({ success_rule, benchmarks = [] }: Judged): boolean {
  return success_rule === "none" || benchmarks.some(lacksSuccess);
}

/** Whether its value of `metric` may be shown. */
export function isMeasured(judged: Judged, metric: string): boolean {
  return !(RATES_OF_SUCCESS.includes(metric) && lacksSuccess(judged));
}

/** Why `metric` measures nothing on these scenarios, if that is so. */
export function whyUnmeasured(
  metric: unknown,
  scenarios: readonly { name: string; successRule?: SuccessRule }[],
): string | undefined {
  const aimless = scenarios.find(({ successRule }) => successRule === "none");
  if (!aimless || !RATES_OF_SUCCESS.includes(String(metric))) return undefined;
  return `${aimless.name} defines no success, so ${metric} measures nothing. Give it a success clause, or choose another metric, such as episode_reward.`;
}
