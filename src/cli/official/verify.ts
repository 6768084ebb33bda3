import { BenchwrightError } from "../../core/error.ts";
import { printable } from "../../core/format-diagnostic.ts";
import { decodeText } from "../../files/file-source.ts";
import type { Receipt } from "../../records/receipt.ts";
import { originOf } from "../../records/terms.ts";
import { type Verification, verifyOfficialFile } from "../../records/verify.ts";
import { type OfficialFile, readOfficialFile } from "../../records/verify-file.ts";
import { explainCallFailure } from "../../wire/client.ts";
import { fetchAuditBundle } from "../../wire/submission.ts";
import { printResult } from "../output.ts";
import { readInput } from "../user-files.ts";
import { describeReceipt } from "./attempt-report.ts";
import { withEvaluator } from "./connection.ts";

export interface VerifyFlags {
  key?: string;
  audit?: string;
  evaluator?: string;
  json?: boolean;
}

const KEY = /^[0-9a-f]{64}$/i;
const VERDICTS = {
  verified: "Verified: the signature and the commitment hold, and re-simulating the actions gives this result.",
  "signature-only": "Signature only: the signature holds, but the result could not be confirmed by re-simulating.",
  consistent:
    "Consistent, but the signer is unconfirmed: every check that could be made holds. Pass --key or --evaluator.",
  failed: "FAILED: this result does not verify.",
};
const EXIT_STATUS = { verified: 0, "signature-only": 0, consistent: 3, failed: 1 };

async function readKey(keyOrFile: string): Promise<string> {
  const key = KEY.test(keyOrFile) ? keyOrFile : decodeText(await readInput(keyOrFile)).trim();
  if (KEY.test(key)) return key.toLowerCase();
  throw new BenchwrightError("bad-key", `${keyOrFile} must hold a public key: 64 hexadecimal digits.`);
}

async function readFile(path: string): Promise<OfficialFile> {
  return readOfficialFile(decodeText(await readInput(path)), path);
}

function describe({ status, notes, checks, receipt }: Verification): string {
  const lines = checks.flatMap(({ name, problems }) =>
    problems.length === 0 ? [`ok      ${name}`] : problems.map((problem) => `FAILED  ${name}: ${printable(problem)}`),
  );
  const verdict = [VERDICTS[status], ...notes.map(printable)].join("\n");
  return [...(status === "failed" ? [] : [describeReceipt(receipt)]), lines.join("\n"), verdict].join("\n\n");
}

export async function verify(path: string, flags: VerifyFlags): Promise<void> {
  const { receipt, ...given } = await readFile(path);
  let key = flags.key === undefined ? undefined : await readKey(flags.key);
  let { audit } = flags.audit === undefined ? given : await readFile(flags.audit);
  if (flags.audit !== undefined && !audit)
    throw new BenchwrightError("bad-receipt", `${flags.audit} is not an audit bundle.`);

  const notes: string[] = [];
  let held: Receipt | undefined;
  if (flags.evaluator !== undefined) {
    await withEvaluator(flags.evaluator, async (client) => {
      key ??= (await client.getSigningKey({})).publicKey;
      // It is open only to the attempt's owner, and serves only to place a change.
      const own = await client.getAttempt({ attemptId: receipt.attempt.id }).catch(() => undefined);
      held = own?.attempt?.result && JSON.parse(own.attempt.result.receiptJson);
      try {
        audit ??= readOfficialFile(await fetchAuditBundle(client, receipt.attempt.id), "The audit bundle").audit;
      } catch (error) {
        notes.push(`The evaluator gave no audit bundle: ${explainCallFailure(error).message}`);
      }
    });
  }

  const original = held ?? audit?.receipt;
  const verification = await verifyOfficialFile({ receipt, audit: audit && { ...audit, receipt } }, { key, original });
  printResult(
    { ...verification, origin: originOf(receipt), notes: [...verification.notes, ...notes] },
    flags.json,
    describe,
  );
  process.exitCode = EXIT_STATUS[verification.status];
}
