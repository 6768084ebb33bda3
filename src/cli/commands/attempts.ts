import type { Command } from "commander";
import type { Attempt } from "../../wire/gen/ale/v1/evaluator_pb.ts";
import { type ConnectionFlags, withConnectionFlags, withEvaluator } from "../official/connection.ts";
import { printRecords } from "../official/records.ts";
import { writeOutput } from "../user-files.ts";

interface ShowFlags extends ConnectionFlags {
  receipt?: string;
  audit?: string;
}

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
    .map(({ attempt_id, created_at, submitter, benchmark, challenge, mode, state, score }) => ({
      ...{ attempt_id, created_at, submitter, benchmark, challenge, mode, state, score },
    }));
  printRecords("attempts", rows, json);
}

async function print(attempt: Attempt | undefined, flags: ShowFlags): Promise<void> {
  if (attempt) await (await import("../official/attempt-report.ts")).printAttempt(attempt, flags);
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
    .action((attemptId: string, flags: ShowFlags) =>
      withEvaluator(flags.evaluator, async (client) => {
        const { fetchAuditBundle } = await import("../../wire/submission.ts");
        if (flags.audit) await writeOutput(flags.audit, await fetchAuditBundle(client, attemptId));
        await print((await client.getAttempt({ attemptId })).attempt, flags);
      }),
    );

  withConnectionFlags(attempts.command("cancel <id>"))
    .description("end it with no result; quota that it was charged stays spent")
    .action((attemptId: string, flags: ConnectionFlags) =>
      withEvaluator(flags.evaluator, async (client) =>
        print((await client.cancelAttempt({ attemptId })).attempt, flags),
      ),
    );
}
