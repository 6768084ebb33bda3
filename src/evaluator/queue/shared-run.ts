// A run's setup in Redis: a short record that names its benchmark and its policy by the SHA-256 of their bytes.
import { randomUUID } from "node:crypto";
import type { Redis } from "ioredis";
import type { BenchmarkBundle, PolicyFiles } from "../../benchmark/benchmark.ts";
import type { PolicyChoice } from "../../policy/policy-choice.ts";
import type { BatchSetup } from "../official/batch-pool.ts";
import { digestPacked, packFiles, unpackFiles } from "../store/packed-files.ts";
import { KEPT_SECONDS, PREFIX, pack, unpack } from "./messages.ts";

interface RunRecord extends Pick<BatchSetup, "envConfig" | "digest"> {
  bundle: string;
  /** A digest, or a built-in policy. */
  policy: string | PolicyChoice;
  episodeSeconds: number;
}

export interface FetchedRun {
  setup: BatchSetup;
  /** The evaluator's limit, so that it is the same on every worker. */
  episodeSeconds: number;
}

function runKey(id: string): string {
  return `${PREFIX}:run:${id}`;
}

function filesKey(digest: string): string {
  return `${PREFIX}:files:${digest}`;
}

/** The evaluator's side. A run is wanted for as long as its record is in Redis. */
export class SharedRun {
  readonly id = randomUUID();
  private readonly blobs = new Map<string, Buffer>();
  private readonly record: Buffer;
  private publishing: Promise<void> | undefined;

  constructor(
    private readonly redis: Redis,
    { bundle, policy, envConfig, digest }: BatchSetup,
    episodeSeconds: number,
  ) {
    const files = { bundle: this.keep(bundle), policy: "files" in policy ? this.keep(policy) : policy };
    this.record = pack({ ...files, envConfig, digest, episodeSeconds } satisfies RunRecord);
  }

  /** Renews what Redis has, and sends what it lacks. */
  publish(): Promise<void> {
    this.publishing ??= this.send().finally(() => (this.publishing = undefined));
    return this.publishing;
  }

  /** Its files expire by themselves, since another run may have the same. */
  async withdraw(): Promise<void> {
    await this.publishing?.catch(() => {});
    await this.redis.del(runKey(this.id));
  }

  private keep(value: BenchmarkBundle | PolicyFiles): string {
    const blob = packFiles(value);
    const digest = digestPacked(blob);
    this.blobs.set(digest, Buffer.from(blob.buffer, blob.byteOffset, blob.length));
    return digest;
  }

  private async send(): Promise<void> {
    for (const [digest, blob] of this.blobs) {
      const key = filesKey(digest);
      if (!(await this.redis.expire(key, KEPT_SECONDS))) await this.redis.set(key, blob, "EX", KEPT_SECONDS);
    }
    await this.redis.set(runKey(this.id), this.record, "EX", KEPT_SECONDS);
  }
}

async function fetchFiles<T extends PolicyFiles>(redis: Redis, digest: string): Promise<T> {
  const blob = await redis.getBuffer(filesKey(digest));
  if (!blob) throw new Error(`The files ${digest} are not in Redis.`);
  if (digestPacked(blob) === digest) return unpackFiles<T>(blob);
  // The evaluator sends again what is missing.
  await redis.del(filesKey(digest));
  throw new Error(`The files ${digest} do not match their digest.`);
}

/** The worker's side. It gives nothing for a run that is not wanted. */
export async function fetchRun(redis: Redis, id: string): Promise<FetchedRun | undefined> {
  const record = await redis.getBuffer(runKey(id));
  if (!record) return undefined;
  const { bundle, policy, envConfig, digest, episodeSeconds } = unpack<RunRecord>(record);
  const setup = {
    bundle: await fetchFiles<BenchmarkBundle>(redis, bundle),
    policy: typeof policy === "string" ? await fetchFiles<PolicyChoice & PolicyFiles>(redis, policy) : policy,
    envConfig,
    digest,
  };
  return { setup, episodeSeconds };
}

export async function isWanted(redis: Redis, id: string): Promise<boolean> {
  return (await redis.exists(runKey(id))) === 1;
}
