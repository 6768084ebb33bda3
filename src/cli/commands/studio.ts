import type { Command } from "commander";
import { wholeNumber } from "../arguments.ts";
import type { StudioFlags } from "../studio-server/serve-studio.ts";

export function register(program: Command): void {
  program
    .command("studio")
    .description("serve the studio with a local evaluator, on loopback")
    .argument("[dir]", "a folder whose files to edit (default: a workspace kept in the browser)")
    .option("--port <port>", "0 picks a free one (default: 5180, or the next that is free)", wholeNumber(0, 65535))
    .option("--data <dir>", "the evaluator's database (default: studio/ in BENCHWRIGHT_HOME)")
    .option("--json", "print the address as JSON")
    .action(async (dir: string | undefined, flags: StudioFlags) =>
      (await import("../studio-server/serve-studio.ts")).serveStudio(dir, flags),
    );
}
