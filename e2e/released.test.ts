import { readFileSync } from "node:fs";
import { join } from "node:path";
import { unzipSync } from "fflate";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { decodeRecording } from "../src/records/recording.ts";
import { decodeResult } from "../src/records/result.ts";
import { fetchAuditBundle, watchAttempt } from "../src/wire/submission.ts";
import { benchwright, scratchFolder } from "./support/cli.ts";
import { FILES, type Served, serve } from "./support/evaluator.ts";
import { RELEASED, released } from "./support/released.ts";

const cli = (...args: string[]) => benchwright([...args, "--json"], { cwd: RELEASED });
const receipt = JSON.parse(released("receipt.json").toString());
const audit = JSON.parse(released("audit.json").toString());

describe("files of version 0.1.0", () => {
  test("a spec with a robot file gives the result that it gave then", async () => {
    const { result } = decodeRecording(released("touch.bwr"), "touch.bwr");
    expect((await cli("run", "touch/touch.yaml", "--episodes", "2", "--workers", "1")).json()).toMatchObject(result);
  });

  test("a result is read whole, and pairs with the recording of its run", async () => {
    const stored = released("drawer-open.result.json");
    expect(decodeResult(stored, "result")).toMatchObject(JSON.parse(stored.toString()));
    expect((await cli("compare", "drawer-open.result.json", "drawer-open.bwr")).json()).toMatchObject({
      n_pairs: 2,
      reward: { difference: 0 },
    });
  });

  test("a recording replays bit for bit", async () => {
    const report = (await cli("replay", "drawer-open.bwr")).json();
    expect(report).toMatchObject({ matches: true, episodes: [{ seed: 0 }, { seed: 1 }] });
  });

  test("a recording exports to the arrays that it did then", async () => {
    const file = join(scratchFolder(), "touch.npz");
    await cli("export", "touch.bwr", file);
    const [then, now] = [released("touch.npz"), readFileSync(file)].map((bytes) => {
      const entries = Object.entries(unzipSync(bytes)).map(([name, npy]) => {
        const start = npy.indexOf(10) + 1;
        const header = Buffer.from(npy.subarray(10, start))
          .toString()
          .replace(/\s|,(?=\s*[)}])/g, "");
        const data = npy.slice(start);
        const isText = name === "metadata.npy";
        return [name, isText ? JSON.parse(String.fromCodePoint(...new Uint32Array(data.buffer))) : { header, data }];
      });
      return Object.fromEntries(entries);
    });
    expect(Object.keys(then)).toHaveLength(14);
    expect(now).toMatchObject(then);
  });

  test("a receipt keeps its signature, and its audit bundle verifies", async () => {
    const key = ["--key", receipt.public_key];
    expect((await cli("verify", "receipt.json", ...key)).json()).toMatchObject({
      status: "signature-only",
      origin: "unknown",
      receipt,
    });
    expect((await cli("verify", "audit.json", ...key)).json()).toMatchObject({ status: "verified", receipt });
  });
});

describe("an evaluator's database of version 0.1.0", () => {
  const TOKEN = "bw_615eea143e97f0db9e9db98955c21847f6b1869208929e32";
  /** The evaluator was stopped after 16 of this batch's 24 episodes. */
  const UNFINISHED = "attempt-e022dbb86a2ffc209a59a084bf81ce50";
  const ON_NEW_SEEDS = "attempt-379209096d5515ef77e032b734372f61";
  let served: Served;

  beforeAll(async () => {
    const folder = scratchFolder({ ...FILES, "data/evaluator.db": released("evaluator/evaluator.db") });
    served = await serve(undefined, { folder });
  });
  afterAll(() => served.stop());

  test("keeps its key, attempts, receipts and audit bundles", async () => {
    const { harness } = served;
    expect((await harness.getSigningKey({})).publicKey).toBe(receipt.public_key);
    const { attempts } = await harness.listAttempts({});
    expect(attempts.map(({ id }) => id)).toEqual([UNFINISHED, ON_NEW_SEEDS, receipt.attempt.id]);
    expect(`${attempts[2].result.receiptJson}\n`).toBe(released("receipt.json").toString());
    expect(JSON.parse(await fetchAuditBundle(harness, receipt.attempt.id))).toEqual(audit);
  });

  test("keeps its leaderboard", async () => {
    const { entries } = await served.harness.getLeaderboard({ challenge: "drawer-cup" });
    expect(entries).toMatchObject([{ rank: 1, submitter: "entrant", score: 0, attemptId: ON_NEW_SEEDS }]);
  });

  test("makes a baseline of the reference policy's entry", async () => {
    const board = await served.harness.getLeaderboard({ challenge: "drawer-cup", seedSet: receipt.seed_set });
    expect(board).toMatchObject({ entries: [], baselines: [{ rank: 0, score: 1, attemptId: receipt.attempt.id }] });
    const { attempt } = await served.harness.getAttempt({ attemptId: receipt.attempt.id });
    expect(attempt).toMatchObject({ unranked: true, charged: true, origin: "unknown", result: { origin: "unknown" } });
  });

  test("keeps its tokens and quotas, and finishes a batch as that version did", async () => {
    const submitter = served.as(TOKEN);
    const { result } = await watchAttempt(submitter, UNFINISHED);
    expect(JSON.parse(result.receiptJson)).toMatchObject({
      actions_digest: "4e8347f8be243090d9ee7607fa9190fe95f80d8527a8a09c0c78ffa7e8bbe40b",
      metrics: { episode_reward: -0.22783096899179203, episode_length: 3.5416666666666665 },
      score: 1,
      attempt: { number: 1 },
      origin: "submitted",
    });
    // Its policy was an edited copy of the reference.
    expect(await submitter.getLeaderboard({ challenge: "touch-cup" })).toMatchObject({
      entries: [{ rank: 1, attemptId: UNFINISHED }],
      baselines: [],
    });
    const again = submitter.submit({
      subject: { case: "challenge", value: "touch-cup" },
      policy: { files: { "policy.ts": released("touch/reference.ts") } },
    });
    await expect(again).rejects.toThrow("copy of the reference policy");
    expect((await submitter.listChallenges({})).challenges).toMatchObject([
      { name: "drawer-cup", attemptsUsed: 0 },
      { name: "touch-cup", quota: 2, attemptsUsed: 1 },
    ]);
  });
});
