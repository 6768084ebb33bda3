import { join } from "node:path";
import Sqlite from "libsql";
import { afterAll, beforeAll, expect, test } from "vitest";
import { packFiles } from "../../src/evaluator/store/packed-files.ts";
import { digestFiles } from "../../src/files/digest.ts";
import { textFiles } from "../../src/files/file-source.ts";
import { watchAttempt } from "../../src/wire/submission.ts";
import { scratchFolder } from "../support/cli.ts";
import { FILES, runBatch, type Served, serve } from "../support/evaluator.ts";
import { released } from "../support/released.ts";

const REFERENCE = released("touch/reference.ts").toString();
/** The token of `second`, whose batch of touch-cup was running as its try 1. */
const TOKEN = "bw_615eea143e97f0db9e9db98955c21847f6b1869208929e32";
const RUNNING = "attempt-e022dbb86a2ffc209a59a084bf81ce50";
const RECEIPT = JSON.parse(released("receipt.json").toString());
let served: Served;

/** The database of version 0.1.0, with further attempts of `second` as that version wrote them. */
beforeAll(async () => {
  const folder = scratchFolder({ ...FILES, "data/evaluator.db": released("evaluator/evaluator.db") });
  const database = new Sqlite(join(folder, "data/evaluator.db"));
  const running = database.prepare("SELECT * FROM attempts WHERE id = ?").all([RUNNING])[0];
  function add(id: string, changes: object) {
    const row = { ...running, position: null, id, env_id: `env-${id}`, ...changes };
    const values = Object.values(row);
    database.prepare(`INSERT INTO attempts (${Object.keys(row)}) VALUES (${values.map(() => "?")})`).run(values);
  }
  const ended = { finished_at: running.created_at };
  const signed = (id: string, number: number) =>
    JSON.stringify({ ...RECEIPT, submitter: "second", attempt: { id, number }, actions_digest: id });

  add("refunded", { ...ended, state: "failed", mode: "interactive", number: null, policy_digest: null });
  add("bad-practice", { ...ended, state: "failed", number: null });
  const policy_digest = digestFiles(textFiles({ "policy.ts": REFERENCE.replaceAll("\n", "\r\n") }));
  add("copy", { ...ended, state: "done", number: 1, policy_digest, receipt: signed("copy", 1) });
  add("queued-copy", { state: "queued", number: null });
  const submission = { entry: "mine.js", files: textFiles({ "mine.js": REFERENCE, "notes.txt": "" }) };
  database.prepare("INSERT INTO submissions VALUES (?, ?)").run(["queued-copy", Buffer.from(packFiles(submission))]);
  database.exec("UPDATE challenges SET quota = 4");
  database.close();
  served = await serve(undefined, { folder });
});
afterAll(() => served.stop());

test("stored copies of the reference become baselines, and no number is signed twice", async () => {
  const client = served.as(TOKEN);
  const attempts = [await watchAttempt(client, RUNNING), await watchAttempt(client, "queued-copy")];
  const { entries, baselines } = await client.getLeaderboard({ challenge: "touch-cup" });
  expect(entries.map(({ attemptId }) => attemptId)).toEqual([RUNNING]);
  expect(baselines.map(({ attemptId }) => attemptId).sort()).toEqual(["copy", "queued-copy"]);

  attempts.push(await runBatch(client, { case: "challenge", value: "touch-cup" }, { builtin: "zero" }));
  // The refunded session and the copy were tries too; the batch that failed in practice was not.
  expect(attempts.map(({ result }) => JSON.parse(result.receiptJson).attempt.number)).toEqual([3, 4, 5]);
  expect((await client.listChallenges({})).challenges[1].attemptsUsed).toBe(4);
});
