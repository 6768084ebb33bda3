import { messageOf } from "../../core/error.ts";
import { OFFICIAL_RULES } from "./official-rules.ts";
import { PRACTICE_RULES } from "./practice-rules.ts";
import { type ConformanceTarget, NotApplicable, Probe } from "./probe.ts";
import { RECEIPT_RULES } from "./receipt-rules.ts";
import { SCORING_RULES } from "./scoring-rules.ts";

export interface RuleResult {
  rule: string;
  status: "passed" | "failed" | "skipped";
  message?: string;
}

/** Tries each rule in turn. Throws where the benchmark, its env_config or the token lets none be tried. */
export async function checkConformance(
  target: ConformanceTarget,
  onResult?: (result: RuleResult) => void,
): Promise<RuleResult[]> {
  const first = new Probe(target);
  await first.official(1).finally(() => first.tidy());

  const results: RuleResult[] = [];
  for (const { name: rule, check } of [...PRACTICE_RULES, ...OFFICIAL_RULES, ...SCORING_RULES, ...RECEIPT_RULES]) {
    const probe = new Probe(target);
    const result = await check(probe).then(
      (): RuleResult => ({ rule, status: "passed" }),
      (error): RuleResult => ({
        rule,
        status: error instanceof NotApplicable ? "skipped" : "failed",
        message: messageOf(error),
      }),
    );
    await probe.tidy();
    results.push(result);
    onResult?.(result);
  }
  return results;
}
