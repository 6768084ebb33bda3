import { counted } from "../../document/counted.ts";
import { BenchwrightError } from "../../document/error.ts";
import { printable } from "../../document/format-diagnostic.ts";
import { own } from "../../document/values.ts";
import type { Receipt } from "../../scoring/receipt.ts";
import { EvalState } from "../../wire/gen/ale/v1/ale_env_pb.ts";
import { type Attempt, Mode } from "../../wire/gen/ale/v1/evaluator_pb.ts";
import { formatTable, printResult } from "../output.ts";
import { figure, span } from "../run-report.ts";
import { writeOutput } from "../user-files.ts";

/** An attempt as `--json` shows it. Its result's keys are absent until there is one to see. */
export interface AttemptReport extends Partial<Pick<Receipt, (typeof RESULT_KEYS)[number]>> {
  attempt_id: string;
  state: string;
  mode: string;
  submitter: string;
  benchmark: string;
  challenge?: string;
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
    challenge: attempt.challenge || undefined,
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
  return ["score", "-", task.target === undefined ? "the task has no target" : `${metric_name} could not be measured`];
}

export function describeReceipt(receipt: Receipt): string {
  const { task, mode, n_episodes, metric_name, metrics, intervals, safety_factors, faults, benchmarks = [] } = receipt;
  function metricRow(label: string, name: string, from: Pick<Receipt, "metrics" | "intervals">): string[] {
    const [value, interval] = [own(from.metrics, name), own(from.intervals, name)];
    return [label, value === undefined ? "-" : figure(value), interval ? `95% interval ${span(interval, figure)}` : ""];
  }
  const rows = [
    describeScore(receipt),
    metricRow(metric_name, metric_name, receipt),
    ...benchmarks.map((member) => metricRow(`  ${member.benchmark}`, metric_name, member)),
    ...Object.keys(metrics).flatMap((name) =>
      name === metric_name ? [] : [metricRow(name, name, { metrics, intervals })],
    ),
    ...Object.entries(safety_factors).map(([name, factor]) => ["safety factor", figure(factor), `from ${name}`]),
    ...Object.entries(faults).map(([code, count]) => ["faults", String(count), `${code}; they count at their worst`]),
  ];
  const title = `Official: ${receipt.challenge ?? task.benchmark}, ${mode}, ${counted(n_episodes, "hidden episode")}, by ${receipt.submitter}`;
  return `${printable(title)}\n\n${formatTable(rows.map((row) => row.map(printable)))}`;
}

function describeAttempt({ attempt_id, state, reason, result_withheld, receipt }: AttemptReport): string {
  return [
    receipt && describeReceipt(receipt),
    result_withheld && "The result shows once the challenge closes.",
    reason && printable(reason),
    `${attempt_id} is ${state}.`,
  ]
    .filter(Boolean)
    .join("\n\n");
}

export async function printAttempt(attempt: Attempt, flags: { json?: boolean; receipt?: string }): Promise<void> {
  if (flags.receipt && attempt.result) await writeOutput(flags.receipt, `${attempt.result.receiptJson}\n`);
  else if (flags.receipt)
    console.error(`There is no receipt to save yet. See: benchwright attempts show ${attempt.id}`);
  printResult(toAttemptReport(attempt), flags.json, describeAttempt);
}

export function checkNotFailed({ id, state, reason }: Attempt): void {
  if (state !== EvalState.FAILED && state !== EvalState.CANCELLED) return;
  const code = state === EvalState.FAILED ? "attempt-failed" : "attempt-cancelled";
  throw new BenchwrightError(code, reason.split("\n").map(printable).join("\n"), { attempt_id: id });
}
