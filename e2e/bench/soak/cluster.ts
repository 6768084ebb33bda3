import assert from "node:assert/strict";
import { setTimeout as delay } from "node:timers/promises";
import { scratchFolder } from "../../support/cli.ts";
import { FILES, type Served, serve } from "../../support/evaluator.ts";
import { refuseWrites } from "../../support/full-disk.ts";
import { startRedis, startWorker } from "../../support/queue.ts";
import type { Blow, Victim } from "./plan.ts";

const POLL_MS = 50;

/** An evaluator, a worker and their Redis, all children of this process and on loopback. */
export class Cluster {
  readonly folder = scratchFolder(FILES);
  /** While the evaluator is dead, its next life. */
  evaluator: Promise<Served>;
  /** How often the evaluator has died or its disk has filled. Only these may end a session. */
  upsets = 0;
  isDiskFull = false;
  killsOnFullDisk = 0;
  private readonly redis = startRedis();
  private worker = this.startWorker();

  constructor(private readonly signal: AbortSignal) {
    this.evaluator = this.startEvaluator();
  }

  async ready(): Promise<void> {
    await Promise.all([this.evaluator, this.worker]);
  }

  /** Resolves once all is up again. */
  async strike({ victim, lastsMs, endsInKill }: Blow): Promise<void> {
    if (victim !== "disk") return this.kill(victim, lastsMs);
    const { pid, harness, url } = await this.evaluator;
    const health = async (): Promise<number> => (await fetch(`${url}/healthz`, { signal: this.signal })).status;
    this.upsets++;
    this.isDiskFull = true;
    refuseWrites(pid, true);
    await delay(lastsMs);
    await assert.rejects(harness.createToken({ name: "nobody" }), /disk/, "A full disk was not named as the cause.");
    assert.equal(await health(), 503, "/healthz did not tell of a full disk.");
    if (endsInKill) {
      this.killsOnFullDisk++;
      await this.kill("evaluator", 0);
    } else {
      refuseWrites(pid, false);
      while ((await health()) !== 200) await delay(POLL_MS);
    }
    this.isDiskFull = false;
  }

  /** Gives the logs of their last lives. */
  async stop(): Promise<string> {
    const logs = await Promise.allSettled(
      [this.evaluator, this.worker].map(async (starting) => {
        const child = await starting;
        await child.stop("SIGKILL");
        return child.output();
      }),
    );
    await (await this.redis).stop();
    return logs.map((log) => (log.status === "fulfilled" ? log.value : String(log.reason))).join("\n");
  }

  private async startEvaluator(): Promise<Served> {
    return serve(["guarded.yaml", "--queue", (await this.redis).url], { folder: this.folder });
  }

  private async startWorker(): ReturnType<typeof startWorker> {
    return startWorker((await this.redis).url, { logLevel: "info" });
  }

  private async kill(victim: Victim, deadMs: number): Promise<void> {
    async function end(living: Cluster["evaluator" | "worker"]): Promise<void> {
      const child = await living;
      assert.equal(await child.stop("SIGKILL"), null, `The ${victim} had ended by itself: ${child.output()}`);
      await delay(deadMs);
    }
    if (victim === "evaluator") {
      this.upsets++;
      this.evaluator = end(this.evaluator).then(() => this.startEvaluator());
    } else if (victim === "worker") {
      this.worker = end(this.worker).then(() => this.startWorker());
    } else {
      const redis = await this.redis;
      await redis.kill();
      await delay(deadMs);
      await redis.restart();
    }
    await this.ready();
  }
}
