import type { Command } from "commander";
import { evaluatorUrl } from "../official/connection.ts";
import type { VerifyFlags } from "../official/verify.ts";

export function register(program: Command): void {
  program
    .command("verify")
    .description("check an official result")
    .argument("<receipt>", "a receipt, or an audit bundle")
    .option("--key <key>", "the evaluator's public key, or a file that holds it")
    .option("--audit <file>", "the receipt's audit bundle")
    .option("--evaluator <url>", "fetch the key and the audit bundle from there", evaluatorUrl)
    .option("--json", "print the result as JSON")
    .action(async (receipt: string, flags: VerifyFlags) =>
      (await import("../official/verify.ts")).verify(receipt, flags),
    );
}
