import { localFiles } from "#local-files";
import type { Choices } from "../catalog/env-config.ts";
import { hasErrors } from "../core/diagnostic.ts";
import { formatDiagnostic, printable } from "../core/format-diagnostic.ts";
import { type CheckResult, checkBenchmark } from "../doctor/check.ts";
import { countFindings, describeProgress, hasUnsolved, POLICY_TITLES } from "../doctor/describe.ts";
import { formatTable, printResult } from "./output.ts";

export interface CheckFlags extends Choices {
  quick?: boolean;
  json?: boolean;
}

function showStatus(text: string): void {
  if (process.stderr.isTTY) process.stderr.write(`\r\x1b[K${printable(text)}`);
}

function describe({ files, trials }: CheckResult, isQuick: boolean): string {
  const rows = trials.map(({ benchmark, policy, n_episodes, n_success, success_rule }) => [
    printable(benchmark),
    POLICY_TITLES[policy],
    success_rule === "none" ? `${n_episodes} played; no success is defined` : `${n_success} of ${n_episodes} succeeded`,
  ]);
  const isInDoubt = isQuick && hasUnsolved(trials);
  return [
    ...(rows.length > 0 ? [formatTable(rows), ""] : []),
    ...files.flatMap(({ file, diagnostics }) => diagnostics.map((diagnostic) => formatDiagnostic(file, diagnostic))),
    `${countFindings(files.flatMap(({ diagnostics }) => diagnostics))}.`,
    ...(isInDoubt ? ["Where nothing succeeded, check without --quick to let the planner try."] : []),
  ].join("\n");
}

export async function check(benchmark: string, { quick = false, json, ...choices }: CheckFlags): Promise<void> {
  const result = await checkBenchmark(benchmark, localFiles(), {
    ...choices,
    depth: quick ? "quick" : "full",
    onProgress: (progress) => showStatus(describeProgress(progress)),
  }).finally(() => showStatus(""));
  printResult({ files: result.files }, json, () => describe(result, quick));
  if (result.files.some(({ diagnostics }) => hasErrors(diagnostics))) process.exitCode = 1;
}
