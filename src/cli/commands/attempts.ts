import type { Command } from "commander";
import type { Attempt } from "../../wire/gen/ale/v1/evaluator_pb.ts";
import { type ConnectionFlags, withConnectionFlags, withEvaluator } from "../official/connection.ts";
import { printRecords } from "../official/records.ts";
import { prepareOutputs } from "../user-files.ts";

interface ShowFlags extends ConnectionFlags {
  receipt?: string;
  audit?: string;
}

// biome-ignore format: The columns read best in a row.
const LISTED = [
  "attempt_id", "created_at", "submitter", "benchmark", "origin", "challenge", "mode", "state", "score",
  "result_withheld", "target", "episodes_total", "benchmark_digest", "policy_digest", "env_config",
] as const;

async function list({ evaluator, json, challenge }: ConnectionFlags & { challenge?: string }): Promise<void> {
  const { toAttemptReport } = await import("../official/attempt-report.ts");
  const attempts: Attempt[] = [];
  await withEvaluator(evaluator, async (client) => {
    let pageToken = "";
    do {
      const page = await client.listAttempts({ challenge, pageToken, pageSize: 500 });
      attempts.push(...page.attempts);
      pageToken = page.nextPageToken;
    } while (pageToken);
  });
  const rows = attempts
    .map(toAttemptReport)
    .map((report) => Object.fromEntries(LISTED.map((key) => [key, report[key]])));
  printRecords("attempts", rows, json);
}

async function print(attempt: Attempt | undefined, flags: ConnectionFlags): Promise<void> {
  if (attempt) await (await import("../official/attempt-report.ts")).printAttempt(attempt, flags);
}

async function show(attemptId: string, flags: ShowFlags): Promise<void> {
  await prepareOutputs([flags.receipt, "receipt"], [flags.audit, "audit bundle"]);
  const { fetchAuditBundle } = await import("../../wire/submission.ts");
  const { printAttempt } = await import("../official/attempt-report.ts");
  await withEvaluator(flags.evaluator, async (client) => {
    const { attempt } = await client.getAttempt({ attemptId });
    if (attempt) await printAttempt(attempt, flags, [flags.audit, () => fetchAuditBundle(client, attemptId)]);
  });
}

export function register(program: Command): void {
  const attempts = program.command("attempts").description("read or cancel official attempts");

  withConnectionFlags(attempts.command("list"))
    .description("yours, newest first; everyone's for the harness")
    .option("--challenge <name>", "only that challenge's")
    .action(list);

  withConnectionFlags(attempts.command("show <id>"))
    .description("its state and result")
    .option("--receipt <file>", "save the signed receipt")
    .option("--audit <file>", "save the audit bundle, once its seed set is retired")
    .action(show);

  withConnectionFlags(attempts.command("cancel <id>"))
    .description("end it with no result; quota that it was charged stays spent")
    .action((attemptId: string, flags: ConnectionFlags) =>
      withEvaluator(flags.evaluator, async (client) =>
        print((await client.cancelAttempt({ attemptId })).attempt, flags),
      ),
    );
}
