import type { Command } from "commander";
import { formatTable, printResult } from "../output.ts";

export function register(program: Command): void {
  program
    .command("list")
    .description("list the benchmarks, with their robots and step limits")
    .option("--json", "print one JSON document")
    .action(async ({ json }: { json?: boolean }) => {
      const { listBenchmarks } = await import("../../catalog/registry.ts");
      printResult({ benchmarks: listBenchmarks() }, json, ({ benchmarks }) =>
        formatTable([
          ["Benchmark", "Robots", "Steps", "Instruction"],
          ...benchmarks.map(({ name, supported_robots, default_robot, max_steps, instruction }) => [
            name,
            supported_robots.join(", ") || (default_robot ?? "any"),
            String(max_steps),
            instruction,
          ]),
        ]),
      );
    });
}
