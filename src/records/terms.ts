import { standInWarning } from "../env/renderer-facts.ts";
import type { Receipt } from "./receipt.ts";

/** `unknown` is for what the first release scored, which did not say. */
export type Origin = NonNullable<Receipt["origin"]> | "unknown";

/** What a result is a result of. A receipt has it all; an attempt and a leaderboard have their parts. */
export interface Terms extends Pick<Receipt, "task" | "challenge" | "benchmark_digest" | "renderer" | "policy_digest"> {
  origin?: string;
  mode?: string;
  /** Over all scenarios. */
  n_episodes?: number;
  attempt?: { number: number };
}

const ORIGINS: Record<Origin, string> = {
  served: "served by the evaluator",
  submitted: "submitted with the task; not one that the evaluator serves",
  unknown: "origin unknown; it may have been submitted with the task",
};

export function originOf({ origin }: Pick<Terms, "origin">): Origin {
  return origin === "served" || origin === "submitted" ? origin : "unknown";
}

/** A benchmark's name, which must never stand alone for one that only bears a served one's name. */
export function nameWithOrigin(terms: Pick<Terms, "origin" | "task">): string {
  const origin = originOf(terms);
  return `${terms.task.benchmark} (${origin === "unknown" ? "origin unknown" : origin})`;
}

/** Labelled lines, for every place that shows an official result. */
export function describeTerms(terms: Terms): [label: string, text: string][] {
  const { task, challenge, mode, attempt, policy_digest, n_episodes = task.n_episodes } = terms;
  const choices = Object.entries(task.env_config).map(([key, value]) => `${key}: ${JSON.stringify(value)}`);
  const baseline = task.baseline === undefined ? "" : `, from the baseline ${task.baseline}`;
  const policy = mode === "interactive" ? "played on the submitter's side" : policy_digest;
  const lines: [string, string | undefined][] = [
    ["benchmark", `${task.benchmark}, ${ORIGINS[originOf(terms)]}`],
    ["digest", terms.benchmark_digest],
    ["renderer", terms.renderer && `revision ${terms.renderer.revision}`],
    ["assets", standInWarning(terms.renderer)],
    ["env_config", choices.join(", ") || "none"],
    ["target", task.target === undefined ? "none" : `${task.target}${baseline}`],
    ["challenge", challenge ?? "none"],
    ["episodes", n_episodes === task.n_episodes ? `${n_episodes}` : `${n_episodes}, ${task.n_episodes} of each member`],
    ["policy", policy],
    ["try", attempt && String(attempt.number)],
  ];
  return lines.filter((line): line is [string, string] => line[1] !== undefined);
}
