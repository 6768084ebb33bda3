import type { Command } from "commander";
import { wholeNumber } from "../arguments.ts";
import { logLevelOption } from "../official/log-level.ts";
import type { WorkerFlags } from "../official/worker.ts";

export function register(program: Command): void {
  program
    .command("worker")
    .description("run episodes for the evaluators of a queue")
    .requiredOption("--queue <url>", "the redis:// address that `serve --queue` was given")
    .option("--workers <n>", "episodes at once (default: one for each core)", wholeNumber(1, 256))
    .addOption(logLevelOption())
    .option("--json", "say as JSON that it is ready")
    .action(async (flags: WorkerFlags) => (await import("../official/worker.ts")).work(flags));
}
