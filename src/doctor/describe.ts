// Wording that the command line and the studio share. It loads no engine.
import { countBySeverity } from "../core/counted.ts";
import type { Tally } from "./examine.ts";
import type { Progress } from "./pace.ts";

export const POLICY_TITLES: Record<Tally["policy"], string> = {
  zero: "Zero actions",
  random: "Random actions",
  reference: "Reference policy",
  planner: "Planner",
};

export function describeProgress({ scenario, index, scenarios, stage, done, total }: Progress): string {
  const doing = stage === "starts" ? "Sampling starts" : `${POLICY_TITLES[stage]}, episode ${done + 1} of ${total}`;
  return scenarios > 1 ? `${scenario} (${index + 1} of ${scenarios}): ${doing}` : doing;
}

/** Whether no policy succeeded on some benchmark that defines a success. */
export function hasUnsolved(trials: readonly (Tally & { benchmark: string })[]): boolean {
  const solved = new Set(trials.filter(({ n_success }) => n_success > 0).map(({ benchmark }) => benchmark));
  return trials.some(({ benchmark, success_rule }) => success_rule !== "none" && !solved.has(benchmark));
}

/** Such as "1 error and 2 warnings". */
export function countFindings(findings: readonly { severity: string }[]): string {
  return countBySeverity(findings).join(" and ") || "No findings";
}
