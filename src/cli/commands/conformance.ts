import { type Command, Option } from "commander";
import { jsonObject } from "../arguments.ts";
import type { ConformanceFlags } from "../official/conformance.ts";
import { evaluatorUrl } from "../official/connection.ts";

export function register(program: Command): void {
  program
    .command("conformance")
    .description("test an evaluator against the protocol's rules")
    .argument("<url>", "its address; its harness token is BENCHWRIGHT_TOKEN", evaluatorUrl)
    .option("--benchmark <name>", "the one to test with (default: the first that it lists)")
    .option("--env-config <json>", "choices from that benchmark's manifest", jsonObject)
    .option("--submission <dir>", "what to submit as a batch (default: a script that stands still)")
    .addOption(new Option("--protocol <name>").choices(["connect", "grpc", "grpc-web"]).default("connect"))
    .option("--json", "print the result as JSON")
    .action(async (url: string, flags: ConformanceFlags) =>
      (await import("../official/conformance.ts")).conformance(url, flags),
    );
}
