// Files of revision 1 meet a release in which a fix has changed their benchmark and left its digest alone.
import { join } from "node:path";
import Database from "libsql";
import { describe, expect, test, vi } from "vitest";
import { openBundle } from "../src/catalog/open.ts";
import { decodeText, encodeText } from "../src/files/file-source.ts";
import { exportedArrays } from "../src/records/datasets/testing/export.ts";
import { signReceipt } from "../src/records/receipt.ts";
import { decodeRecording } from "../src/records/recording.ts";
import { replayRecording } from "../src/records/replay.ts";
import { verifyOfficialFile } from "../src/records/verify.ts";
import { readOfficialFile } from "../src/records/verify-file.ts";
import { runInThisThread } from "../src/runs/practice.ts";
import { compareResults } from "../src/scoring/compare.ts";
import { watchAttempt } from "../src/wire/submission.ts";
import { scratchFolder } from "./support/cli.ts";
import { FILES, PUSH, runBatch, script, serve, startSession, task } from "./support/evaluator.ts";
import { released } from "./support/released.ts";

vi.mock("../src/catalog/open.ts", { spy: true });
const { openBundle: openUnchanged } = await vi.importActual<{ openBundle: typeof openBundle }>(
  "../src/catalog/open.ts",
);

function openEdited(bundle, from: string, to: string) {
  const text = decodeText(bundle.files.get("touch.yaml")).replace(from, to);
  return openUnchanged({ ...bundle, files: new Map(bundle.files).set("touch.yaml", encodeText(text)) });
}

const FIXES = {
  nothing: (bundle) => openUnchanged(bundle),
  motion: (bundle) => openEdited(bundle, "max_move: 0.01", "max_move: 0.011"),
  rewards: (bundle) => openEdited(bundle, "weight: 1", "weight: 2"),
  loading: (bundle) => openEdited(bundle, "end_effector", "withdrawn"),
};

function fix(changed: keyof typeof FIXES, revision = 2) {
  vi.mocked(openBundle).mockImplementation(async (bundle) => {
    const { digest } = await openUnchanged(bundle);
    return { ...(await FIXES[changed](bundle)), digest, revision };
  });
}

describe("verify", () => {
  const SCRIPT_NOTE = expect.stringContaining("reference script");

  async function verify(change: (audit) => unknown = () => {}, { receiptOnly = false } = {}) {
    const audit = JSON.parse(released("touch.audit.json").toString());
    await change(audit);
    const file = readOfficialFile(JSON.stringify(receiptOnly ? audit.receipt : audit), "audit.json");
    const { status, notes, checks } = await verifyOfficialFile(file, { key: audit.receipt.public_key });
    const named = (isFailed: boolean) => checks.filter(({ problems }) => problems.length > 0 === isFailed);
    return { status, notes, held: named(false).map(({ name }) => name), failed: named(true).map(({ name }) => name) };
  }

  const signedWith = (changes: object) => async (audit) => {
    const { privateKey, publicKey } = await crypto.subtle.generateKey("Ed25519", true, ["sign", "verify"]);
    const key = { privateKey, publicKey: Buffer.from(await crypto.subtle.exportKey("raw", publicKey)).toString("hex") };
    audit.receipt = await signReceipt({ ...audit.receipt, ...changes }, key);
  };

  test("simulates first, whatever the revision and the engine", async () => {
    fix("nothing");
    expect(await verify(signedWith({ engine: "another" }))).toMatchObject({ status: "verified", notes: [SCRIPT_NOTE] });
  });

  test.each([
    ["motion", /revision 1 .* has 2\. Here episode 0 of touch /],
    ["rewards", /revision 1 .* has 2\. Here metrics.episode_reward is /],
    ["loading", /cannot open the benchmark: .*withdrawn/s],
  ] as const)("says why it can check no more after a fix to %s", async (changed, note) => {
    fix(changed);
    expect(await verify()).toMatchObject({
      status: "signature-only",
      notes: [SCRIPT_NOTE, expect.stringMatching(note)],
      held: expect.arrayContaining(["signature", "key", "commitment", "actions", "benchmark"]),
    });
  });

  test("fails a difference within one revision", async () => {
    fix("rewards", 1);
    expect(await verify()).toMatchObject({ status: "failed", failed: ["metrics"] });
  });

  test("does not call a later release's receipt false", async () => {
    fix("rewards", 1);
    expect((await verify(signedWith({ revision: 2 }))).status).toBe("signature-only");
    const rescored = (revision: number) => verify(signedWith({ revision, score: 0.5 }), { receiptOnly: true });
    expect([(await rescored(99)).status, (await rescored(1)).status]).toEqual(["signature-only", "failed"]);
  });

  test.each([
    ["motion", "signature", (audit) => Object.assign(audit.receipt, { score: 0.5 })],
    ["motion", "signature", (audit) => Object.assign(audit.receipt, { revision: 3 })],
    ["motion", "actions", (audit) => audit.episodes[1].actions[0].fill(0.5)],
    ["motion", "commitment", (audit) => Object.assign(audit, { seed_key: "0".repeat(64) })],
    ["loading", "benchmark", (audit) => Object.assign(audit.benchmark.files, { "touch.yaml": btoa("{\xff") })],
    ["loading", "benchmark", (audit) => Object.assign(audit.benchmark, { entry: "other.yaml" })],
  ] as const)("after a fix to %s, still fails a changed file on its %s", async (changed, check, change) => {
    fix(changed);
    expect(await verify(change)).toMatchObject({ status: "failed", failed: [check] });
  });
});

describe("a recording of revision 1", () => {
  const recording = decodeRecording(released("touch.bwr"), "touch.bwr");

  test("is simulated again, and is neither compared with a new run nor exported where it differs", async () => {
    fix("motion");
    const benchmark = await openBundle(recording.bundle);
    const report = await replayRecording(recording);
    expect(report).toMatchObject({ matches: false, revision: 2, recorded_revision: 1 });
    await expect(exportedArrays(recording)).rejects.toThrow(/does not simulate .* revision 1/);
    const { env_config } = recording.result;
    const { result } = await runInThisThread(benchmark, env_config, { kind: "zero" }, { episodes: 1, seed: 0 });
    expect(() => compareResults(recording.result, result)).toThrow("revisions 1 and 2");
  });

  test("is exported under the revision that gave its rewards", async () => {
    fix("rewards");
    const { metadata } = await exportedArrays(recording);
    expect(JSON.parse(metadata.values[0]).revision).toBe(2);
  });
});

test("an evaluator signs the revision, and adds nothing to a batch or a challenge of another", async () => {
  const folder = scratchFolder({ ...FILES, "data/evaluator.db": released("evaluator/evaluator.db") });
  const database = new Database(join(folder, "data/evaluator.db"));
  for (const table of ["attempts", "challenges"])
    database.exec(`UPDATE ${table} SET pinned = json_set(pinned, '$.revision', 99)`);
  database.close();
  const { harness, stop } = await serve(undefined, { folder });
  try {
    const [halfDone] = (await harness.listAttempts({ challenge: "touch-cup" })).attempts;
    const refusal = /revision 99 .* new challenge/;
    expect(await watchAttempt(harness, halfDone.id)).toMatchObject({
      charged: false,
      reason: expect.stringMatching(refusal),
    });
    await expect(startSession(harness, { case: "challenge", value: "touch-cup" })).rejects.toThrow(refusal);
    expect((await harness.getLeaderboard({ challenge: "drawer-cup" })).entries).toHaveLength(1);
    const { result } = await runBatch(harness, task({}), script(PUSH));
    expect(JSON.parse(result.receiptJson).revision).toBe(1);
  } finally {
    await stop();
  }
});
