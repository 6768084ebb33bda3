import type { Command } from "commander";
import { BenchwrightError } from "../../core/error.ts";
import type { BenchmarkSummary } from "../../env/benchmark.ts";
import { formatTable, printResult } from "../output.ts";

function membersOf(suite: string, all: BenchmarkSummary[]): BenchmarkSummary[] {
  const folder = suite.replace(/\/?$/, "/");
  return all.filter(({ name }) => name.startsWith(folder));
}

function tabulate(benchmarks: BenchmarkSummary[]): string {
  return formatTable([
    ["Benchmark", "Robots", "Steps", "Instruction"],
    ...benchmarks.map(({ name, supported_robots, default_robot, max_steps, instruction }) => [
      name,
      supported_robots.join(", ") || (default_robot ?? "any"),
      String(max_steps),
      instruction,
    ]),
  ]);
}

/** The suites' members would push everything else off the screen. */
function overview(all: BenchmarkSummary[]): string {
  const outermost = all.filter(({ name }) => !name.includes("/"));
  const hints = outermost.flatMap(({ name }) => {
    const { length } = membersOf(name, all);
    return length > 0 ? [`\`benchwright list ${name}\` shows its ${length} tasks.`] : [];
  });
  return [tabulate(outermost), "", ...hints].join("\n");
}

export function register(program: Command): void {
  program
    .command("list")
    .description("list the benchmarks, with their robots and step limits")
    .argument("[suite]", "list its tasks instead, such as metaworld or libero/libero_goal")
    .option("--json", "print one JSON document, which includes the suites' tasks")
    .action(async (suite: string | undefined, { json }: { json?: boolean }) => {
      const all = (await import("../../catalog/registry.ts")).listBenchmarks();
      if (suite === undefined) return printResult({ benchmarks: all }, json, () => overview(all));
      const benchmarks = membersOf(suite, all);
      if (benchmarks.length === 0)
        throw new BenchwrightError("unknown-benchmark", `"${suite}" is not a suite. \`benchwright list\` shows them.`);
      printResult({ benchmarks }, json, () => tabulate(benchmarks));
    });
}
