// A run's setup in Redis: a short record that names its benchmark and its policy by the SHA-256 of their bytes.

import { randomUUID } from "node:crypto";
import type { Redis } from "ioredis";
import type { BenchmarkBundle, PolicyFiles } from "../../env/benchmark.ts";
import { digestBytes } from "../../files/digest.ts";
import type { PolicyChoice } from "../../policy/policy-choice.ts";
import type { RunSetup } from "../../runs/run-setup.ts";
import { packFiles, unpackFiles } from "../store/packed-files.ts";
import { KEPT_SECONDS, PREFIX, pack, unpack } from "./messages.ts";

export interface QueuedRun extends RunSetup {
  /** The `SOURCE_DIGEST` that a worker must have. Without it, any of the release may play. */
  build?: string;
}

interface RunRecord extends Omit<QueuedRun, "bundle" | "policy"> {
  bundle: string;
  /** A digest, or a built-in policy. */
  policy: string | PolicyChoice;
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
  /** By their keys in Redis, the record last. */
  private readonly blobs = new Map<string, Buffer>();
  private publishing: Promise<void> | undefined;

  constructor(
    private readonly redis: Redis,
    { bundle, policy, ...rest }: QueuedRun,
  ) {
    const files = { bundle: this.keep(bundle), policy: "files" in policy ? this.keep(policy) : policy };
    this.blobs.set(runKey(this.id), pack({ ...files, ...rest } satisfies RunRecord));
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
    const digest = digestBytes(blob);
    this.blobs.set(filesKey(digest), Buffer.from(blob.buffer, blob.byteOffset, blob.length));
    return digest;
  }

  private async send(): Promise<void> {
    for (const [key, blob] of this.blobs)
      if (!(await this.redis.expire(key, KEPT_SECONDS))) await this.redis.set(key, blob, "EX", KEPT_SECONDS);
  }
}

async function fetchFiles<T extends PolicyFiles>(redis: Redis, digest: string): Promise<T> {
  const blob = await redis.getBuffer(filesKey(digest));
  if (!blob) throw new Error(`The files ${digest} are not in Redis.`);
  if (digestBytes(blob) === digest) return unpackFiles<T>(blob);
  // The evaluator sends again what is missing.
  await redis.del(filesKey(digest));
  throw new Error(`The files ${digest} do not match their digest.`);
}

/** The worker's side. It gives nothing for a run that is not wanted. */
export async function fetchRun(redis: Redis, id: string): Promise<QueuedRun | undefined> {
  const record = await redis.getBuffer(runKey(id));
  if (!record) return undefined;
  const { bundle, policy, ...rest } = unpack<RunRecord>(record);
  return {
    bundle: await fetchFiles<BenchmarkBundle>(redis, bundle),
    policy: typeof policy === "string" ? await fetchFiles<PolicyChoice & PolicyFiles>(redis, policy) : policy,
    ...rest,
  };
}

export async function isWanted(redis: Redis, id: string): Promise<boolean> {
  return (await redis.exists(runKey(id))) === 1;
}
