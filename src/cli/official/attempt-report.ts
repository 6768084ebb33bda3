import { counted } from "../../core/counted.ts";
import { BenchwrightError } from "../../core/error.ts";
import { printable } from "../../core/format-diagnostic.ts";
import { own } from "../../core/values.ts";
import type { Receipt } from "../../records/receipt.ts";
import { describeTerms, nameWithOrigin, type Origin, originOf, type Terms } from "../../records/terms.ts";
import { span } from "../../scoring/intervals.ts";
import { isMeasured, type Judged } from "../../scoring/no-success.ts";
import { EvalState } from "../../wire/gen/ale/v1/ale_env_pb.ts";
import { type Attempt, Mode } from "../../wire/gen/ale/v1/evaluator_pb.ts";
import { termsOfAttempt } from "../../wire/terms.ts";
import { formatTable, printSavedResult } from "../output.ts";
import { figure } from "../run-report.ts";
import { type Output, writeOutputs } from "../user-files.ts";

/** An attempt as `--json` shows it. Its result's keys are absent until there is one to see. */
export interface AttemptReport extends Partial<Pick<Receipt, (typeof RESULT_KEYS)[number]>> {
  attempt_id: string;
  state: string;
  mode: string;
  submitter: string;
  benchmark: string;
  origin: Origin;
  benchmark_digest: string;
  env_config: Terms["task"]["env_config"];
  target?: number;
  challenge?: string;
  episodes_total: number;
  policy_digest?: string;
  /** It is the reference policy, which its challenge shows as a baseline. */
  unranked: boolean;
  created_at: string;
  episodes_done: number;
  reason?: string;
  official: true;
  result_withheld: boolean;
  receipt?: Receipt;
}

const RESULT_KEYS = [
  "metric_name",
  "metric_direction",
  "n_episodes",
  "metrics",
  "intervals",
  "faults",
  "benchmarks",
  "safety_factors",
  "score",
] as const;

export function toAttemptReport(attempt: Attempt): AttemptReport {
  const receipt: Receipt | undefined = attempt.result && JSON.parse(attempt.result.receiptJson);
  return {
    attempt_id: attempt.id,
    state: EvalState[attempt.state].toLowerCase(),
    mode: Mode[attempt.mode].toLowerCase(),
    submitter: attempt.submitter,
    benchmark: attempt.task?.benchmark ?? "",
    origin: originOf(attempt),
    benchmark_digest: attempt.benchmarkDigest,
    env_config: attempt.task?.envConfig ?? {},
    target: attempt.task?.target,
    challenge: attempt.challenge || undefined,
    episodes_total: attempt.episodesTotal,
    policy_digest: attempt.policyDigest || undefined,
    unranked: attempt.unranked,
    created_at: attempt.createdAt,
    episodes_done: attempt.episodesDone,
    reason: attempt.reason || undefined,
    official: true,
    result_withheld: attempt.resultWithheld,
    ...Object.fromEntries(RESULT_KEYS.map((key) => [key, receipt?.[key]])),
    receipt,
  };
}

function describeScore({ score, task, metric_name }: Receipt): string[] {
  if (score !== undefined) return ["score", figure(score), `target ${task.target} for ${metric_name}`];
  return [
    "score",
    "-",
    task.target === undefined
      ? "the task has no target"
      : `${metric_name} is unknown, as after a fault or a failure where it has no worst`,
  ];
}

export function formatTerms(terms: Terms): string {
  return formatTable(describeTerms(terms).map((row) => row.map(printable)));
}

export function describeReceipt(receipt: Receipt): string {
  const { mode, n_episodes, metric_name, metrics, safety_factors, faults, benchmarks = [] } = receipt;
  function metricRow(label: string, name: string, from: Judged & Pick<Receipt, "metrics" | "intervals">): string[] {
    if (!isMeasured(from, name)) return [label, "-", "no success is defined"];
    const [value, interval] = [own(from.metrics, name), own(from.intervals, name)];
    return [label, value === undefined ? "-" : figure(value), interval ? `95% interval ${span(interval, figure)}` : ""];
  }
  const rows = [
    describeScore(receipt),
    metricRow(metric_name, metric_name, receipt),
    ...benchmarks.map((member) => metricRow(`  ${member.benchmark}`, metric_name, member)),
    ...Object.keys(metrics).flatMap((name) => (name === metric_name ? [] : [metricRow(name, name, receipt)])),
    ...Object.entries(safety_factors).map(([name, factor]) => ["safety factor", figure(factor), `from ${name}`]),
    ...Object.entries(faults).map(([code, count]) => ["faults", String(count), `${code}; they count at their worst`]),
  ];
  const subject = `${receipt.challenge ? `${receipt.challenge}, on ` : ""}${nameWithOrigin(receipt)}`;
  const title = `Official: ${subject}, ${mode}, ${counted(n_episodes, "hidden episode")}, by ${receipt.submitter}`;
  return `${printable(title)}\n\n${formatTerms(receipt)}\n\n${formatTable(rows.map((row) => row.map(printable)))}`;
}

function describeAttempt(report: AttemptReport, terms: Terms): string {
  const { attempt_id, state, reason, result_withheld, unranked, receipt } = report;
  return [
    receipt ? describeReceipt(receipt) : formatTerms(terms),
    unranked && "It is the reference policy, so the leaderboard shows it as a baseline, with no rank.",
    result_withheld && "The result shows once the challenge closes.",
    reason && printable(reason),
    `${attempt_id} is ${result_withheld ? "entered" : state}.`,
  ]
    .filter(Boolean)
    .join("\n\n");
}

/** Saves its receipt, and any `others`, which have been prepared. */
export async function printAttempt(
  attempt: Attempt,
  flags: { json?: boolean; receipt?: string },
  ...others: Output[]
): Promise<void> {
  const { result } = attempt;
  if (flags.receipt && !result)
    console.error(`There is no receipt to save yet. See: benchwright attempts show ${attempt.id}`);
  const unsaved = await writeOutputs([result && flags.receipt, () => `${result?.receiptJson}\n`], ...others);
  const describe = (report: AttemptReport): string => describeAttempt(report, termsOfAttempt(attempt));
  printSavedResult(toAttemptReport(attempt), flags.json, describe, unsaved);
}

export function checkNotFailed({ id, state, reason }: Attempt): void {
  if (state !== EvalState.FAILED && state !== EvalState.CANCELLED) return;
  const code = state === EvalState.FAILED ? "attempt-failed" : "attempt-cancelled";
  throw new BenchwrightError(code, reason.split("\n").map(printable).join("\n"), { attempt_id: id });
}
