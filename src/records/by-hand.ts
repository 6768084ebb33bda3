import type { PracticeResult } from "../runs/practice-result.ts";

/** Demonstrations, as a recording lists them. They have no figures over their episodes, since they are no score. */
export interface HandResult
  extends Pick<
    PracticeResult,
    "format" | "benchmark" | "engine" | "digest" | "revision" | "renderer" | "env_config" | "episodes"
  > {
  policy: { kind: "hand"; name: string; privileged: true; reproducible: false };
  /** Of a suite: the members that its env_config selects, whether or not they have episodes. */
  benchmarks?: { benchmark: string }[];
}

export function isByHand(result: PracticeResult | HandResult): result is HandResult {
  return result.policy.kind === "hand";
}
