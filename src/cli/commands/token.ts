import { type Command, Option } from "commander";
import type { Tokens } from "../../evaluator/store/tokens.ts";
import type { EvaluatorClient } from "../../wire/client.ts";
import { type ConnectionFlags, withConnectionFlags, withEvaluator } from "../official/connection.ts";
import { printRecords } from "../official/records.ts";
import { printResult } from "../output.ts";

interface TokenFlags extends ConnectionFlags {
  data?: string;
}

/** With `--data` it works on the database itself, which needs no token, whether or not the evaluator runs. */
async function manage<T>(
  { data, evaluator }: TokenFlags,
  local: (tokens: Tokens) => T,
  remote: (client: EvaluatorClient) => Promise<T>,
): Promise<T> {
  if (data === undefined) return withEvaluator(evaluator, remote);
  const { Database } = await import("../../evaluator/store/database.ts");
  const { Tokens } = await import("../../evaluator/store/tokens.ts");
  const database = new Database(data);
  try {
    return local(new Tokens(database));
  } finally {
    database.close();
  }
}

export function register(program: Command): void {
  const token = program.command("token").description("manage an evaluator's tokens");
  const subcommand = (usage: string, description: string): Command =>
    withConnectionFlags(token.command(usage).description(description)).addOption(
      new Option("--data <dir>", "work on that data folder, with no token").conflicts("evaluator"),
    );

  subcommand("create <name>", "print a new token, this once")
    .addOption(new Option("--role <role>").choices(["submitter", "harness"]).default("submitter"))
    .action(async (name: string, { role, ...flags }: TokenFlags & { role: string }) => {
      const secret = await manage(
        flags,
        (tokens) => tokens.create(name, role),
        async (client) => (await client.createToken({ name, role })).token,
      );
      printResult({ name, role, token: secret }, flags.json, () => secret);
    });

  subcommand("list", "list their names").action(async (flags: TokenFlags) => {
    const entries = await manage<{ name: string; role: string; createdAt: string; revokedAt?: string }[]>(
      flags,
      (tokens) => tokens.list(),
      async (client) => (await client.listTokens({})).tokens,
    );
    const rows = entries.map(({ name, role, createdAt, revokedAt }) => ({
      name,
      role,
      created_at: createdAt,
      revoked_at: revokedAt || undefined,
    }));
    printRecords("tokens", rows, flags.json);
  });

  subcommand("revoke <name>", "end a token and its agents' tokens").action(async (name: string, flags: TokenFlags) => {
    await manage<unknown>(
      flags,
      (tokens) => tokens.revoke(name),
      (client) => client.revokeToken({ name }),
    );
    printResult({ revoked: name }, flags.json, () => `Revoked ${name}.`);
  });
}
