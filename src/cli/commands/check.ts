import type { Command } from "commander";
import { jsonObject } from "../arguments.ts";
import type { CheckFlags } from "../run-check.ts";

export function register(program: Command): void {
  program
    .command("check")
    .description("find out whether a benchmark measures anything")
    .argument("<benchmark>", "a registered name, or a spec, suite or BDDL file")
    .option("--quick", "leave out the planner")
    .option("--env-config <json>", "choices from the benchmark's manifest", jsonObject)
    .option("--robot <robot>", "one of the benchmark's supported robots, or a robot file of your own")
    .option("--json", "print one JSON document, as lint does")
    .action(async (benchmark: string, flags: CheckFlags) => (await import("../run-check.ts")).check(benchmark, flags));
}
