import { spawn } from "node:child_process";
import { once } from "node:events";
import { openSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, onTestFinished, test } from "vitest";
import { EvalState } from "../../src/wire/gen/ale/v1/ale_env_pb.ts";
import { watchAttempt } from "../../src/wire/submission.ts";
import { CLI, scratchFolder } from "../support/cli.ts";
import {
  FILES,
  playEpisode,
  runBatch,
  script,
  serve,
  startSession,
  statusOf,
  task,
  until,
} from "../support/evaluator.ts";
import { forThisTest } from "../support/for-this-test.ts";
import { refuseWrites } from "../support/full-disk.ts";

const ONCE = { case: "challenge", value: "once" };

async function start(folder = scratchFolder(FILES)) {
  const evaluator = await forThisTest(
    serve(["slider.yaml", "--workers", "1", "--limit", "failed_attempts=1"], { folder }),
  );
  async function health() {
    const plain = await fetch(`${evaluator.url}/healthz`);
    const request = { method: "POST", headers: { "content-type": "application/json" }, body: "{}" };
    const grpc = await (await fetch(`${evaluator.url}/grpc.health.v1.Health/Check`, request)).json();
    return { status: plain.status, text: await plain.text(), grpc: grpc.status };
  }
  async function makeRoom() {
    refuseWrites(evaluator.pid, false);
    await until(async () => (await health()).status === 200);
  }
  return { ...evaluator, health, makeRoom, fillDisk: () => refuseWrites(evaluator.pid, true) };
}

/** Plays one episode of a challenge with a quota of 1, and a second on a full disk. */
async function interruptSession(evaluator) {
  const { harness } = evaluator;
  await harness.createChallenge({ challenge: { name: "once", quota: 1, task: task({ nEpisodes: 3 }).value } });
  const session = await startSession(harness, ONCE);
  await playEpisode(harness, session.envId, 10);
  evaluator.fillDisk();
  await expect(playEpisode(harness, session.envId, 10)).rejects.toThrow(/disk.*costs no quota/);
  await expect(harness.reset(session)).rejects.toThrow(/failed.*disk/);
  return session;
}

describe.runIf(process.platform === "linux")("on a full disk", () => {
  test("a session fails at no cost even if its env is then closed, and health and the log name the cause", async () => {
    const evaluator = await start();
    const { harness, health } = evaluator;
    const session = await interruptSession(evaluator);
    expect(await health()).toEqual({ status: 503, text: expect.stringContaining("SQLITE_IOERR"), grpc: "NOT_SERVING" });
    await expect(harness.submit({ subject: task({}) })).rejects.toThrow("cannot write to its disk");
    expect(await statusOf(harness.createEnv({}))).toBe("Unavailable");
    expect(await evaluator.gauge("benchwright_envs")).toBe(0);
    expect((await session.attempt()).reason).toMatch(/Waiting for disk space to store its failure.*costs no quota/);

    await evaluator.makeRoom();
    // Closing scores a session that is under way, as expiry does.
    await harness.closeEnv(session);
    expect(await session.attempt()).toMatchObject({
      state: EvalState.FAILED,
      charged: false,
      episodesDone: 1,
      reason: expect.stringContaining("disk"),
    });
    expect(await health()).toEqual({ status: 200, text: "ok\n", grpc: "SERVING" });
    expect(await statusOf(startSession(harness, ONCE))).toBe("OK");
    expect(evaluator.output()).toMatch(/SQLITE_IOERR.*the database cannot be written/);
    expect(evaluator.output()).not.toContain("rollback");
  });

  test("an evaluator stops in good order, and its session has failed at no cost after the restart", async () => {
    const first = await start();
    const { sessionId } = await interruptSession(first);
    expect(await first.stop()).toBe(0);
    const { harness } = await start(first.folder);
    const { attempt } = await harness.getAttempt({ attemptId: sessionId });
    expect(attempt).toMatchObject({ state: EvalState.FAILED, charged: false });
    expect(await statusOf(startSession(harness, ONCE))).toBe("OK");
  });

  test("a batch waits, before its charge and among its episodes, and ends as an undisturbed one does", async () => {
    const evaluator = await start();
    const { harness } = evaluator;
    const subject = task({ nEpisodes: 100 });
    const policy = script("export function act(_, c) { for (let i = 0; i < 10000; i++); return [7 * c.random()]; }");
    const attemptId = (await harness.submit({ subject, policy })).attempt.id;
    const now = async () => (await harness.getAttempt({ attemptId })).attempt;
    async function pause() {
      evaluator.fillDisk();
      await until(async () => {
        const { finishedAt, reason } = await now();
        expect(finishedAt, reason).toBeFalsy();
        return reason.includes("Waiting for disk space");
      });
      expect(await statusOf(harness.cancelAttempt({ attemptId }))).toBe("Unavailable");
      await evaluator.makeRoom();
    }
    await pause();
    await until(async () => (await now()).episodesDone > 0, 2);
    await pause();

    const receipts = [await watchAttempt(harness, attemptId), await runBatch(harness, subject, policy)];
    const [paused, whole] = receipts.map(({ result }) => JSON.parse(result.receiptJson));
    expect([paused.attempt.number, whole.attempt.number]).toEqual([1, 2]);
    expect(whole.metrics.success_rate).toSatisfy((rate) => rate > 0 && rate < 1);
    expect([paused.metrics, paused.actions_digest]).toEqual([whole.metrics, whole.actions_digest]);
  });

  test("a log that cannot be written stops no call, and catches up", async () => {
    const cwd = scratchFolder(FILES);
    const log = join(cwd, "log");
    const child = spawn(process.execPath, [CLI, "serve", "slider.yaml", "--port", "0", "--data", "data", "--json"], {
      cwd,
      stdio: ["ignore", "pipe", openSync(log, "a")],
    });
    onTestFinished(() => void child.kill("SIGKILL"));
    const { url } = JSON.parse(String(await once(child.stdout, "data")));
    const call = async (method) => (await fetch(`${url}/ale.v1.Evaluator/${method}`, { method: "POST" })).status;
    refuseWrites(child.pid, true);
    expect(await call("GetInfo")).toBe(401);
    refuseWrites(child.pid, false);
    expect(await call("ListTokens")).toBe(401);
    expect(readFileSync(log, "utf8")).toMatch(/GetInfo.*\n.*ListTokens/);
  });
});
