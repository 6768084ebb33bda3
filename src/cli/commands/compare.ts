import type { Command } from "commander";
import { printable } from "../../core/format-diagnostic.ts";
import type { PolicyFacts } from "../../runs/practice-result.ts";
import type { Comparison, PairedFigures } from "../../scoring/compare.ts";
import { SIGNIFICANT, span } from "../../scoring/intervals.ts";
import { lacksSuccess } from "../../scoring/no-success.ts";
import { formatTable, printResult } from "../output.ts";
import { figure, percent } from "../run-report.ts";
import { readInput } from "../user-files.ts";

type Report = Comparison & Record<"a" | "b", { file: string; policy: PolicyFacts }>;

function points(difference: number): string {
  return `${difference > 0 ? "+" : ""}${(100 * difference).toFixed(1)}`;
}

function successRow(label: string, { success }: PairedFigures): string[] {
  const { a, b, difference, ci, p_value } = success;
  const change = [`${points(difference)} points`, span(ci, points), p_value.toPrecision(2)];
  return [printable(label), percent(a), percent(b), ...change];
}

function rewardRow({ a, b, difference, ci }: NonNullable<PairedFigures["reward"]>): string[] {
  return ["avg_reward", ...[a, b, difference].map(figure), ci ? span(ci, figure) : "-", ""];
}

function describe(report: Report): string {
  const { benchmark, n_pairs, success, reward, benchmarks = [], warnings } = report;
  const isJudged = !lacksSuccess(report);
  const aimless = benchmarks.find(lacksSuccess)?.benchmark ?? benchmark;
  const sides = [report.a, report.b].map(({ file, policy }, side) =>
    printable(`${"AB"[side]}: ${file} (${policy.name}${policy.privileged ? ", privileged" : ""})`),
  );
  const table = formatTable([
    ["", "A", "B", "B - A", "95% interval", "McNemar p"],
    ...(isJudged ? [successRow("success_rate", report)] : []),
    ...benchmarks
      .filter((member) => !lacksSuccess(member))
      .map((member) => successRow(`  ${member.benchmark}`, member)),
    ...(reward ? [rewardRow(reward)] : []),
  ]);
  const verdict =
    success.p_value < SIGNIFICANT
      ? `${success.difference > 0 ? "B" : "A"} succeeds more often (p < ${SIGNIFICANT}).`
      : "These episodes do not show that either succeeds more often.";
  return [
    printable(`${benchmark}, ${n_pairs} shared starts`),
    ...sides,
    `\n${table}\n`,
    isJudged
      ? `Only A succeeded on ${success.only_a}, and only B on ${success.only_b}. ${verdict}`
      : `${printable(aimless)} defines no success.`,
    ...warnings.map((warning) => `warning: ${warning}`),
  ].join("\n");
}

export function register(program: Command): void {
  program
    .command("compare")
    .description("compare two runs on the starts that they share")
    .argument("<a>", "a result in JSON, or a recording")
    .argument("<b>", "another, of the same benchmark")
    .option("--json", "print the comparison as JSON")
    .action(async (fileA: string, fileB: string, { json }: { json?: boolean }) => {
      const { resultIn } = await import("../../records/recording.ts");
      const { compareResults } = await import("../../scoring/compare.ts");
      const { hasSuccess } = await import("../../runs/practice-result.ts");
      const a = resultIn(await readInput(fileA), fileA);
      const b = resultIn(await readInput(fileB), fileB);
      const sides = { a: { file: fileA, policy: a.policy }, b: { file: fileB, policy: b.policy } };
      // An adapter's result has no rule of success to say so.
      const rule = [a, b].some(hasSuccess) ? {} : { success_rule: "none" as const };
      printResult<Report>({ ...compareResults(a, b), ...rule, ...sides }, json, describe);
    });
}
