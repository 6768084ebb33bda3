import { encode } from "@msgpack/msgpack";
import type { Benchmark } from "../env/benchmark.ts";
import { digestBytes, digestFiles } from "../files/digest.ts";
import type { FileMap, FileSource } from "../files/file-source.ts";
import type { EnvConfig } from "../manifest/manifest.ts";
import { fileChoice, type PolicyChoice } from "../policy/policy-choice.ts";
import type { EpisodeResult, RunPlan } from "./episode-job.ts";

/** A script's generator follows `episode`, so one seed at another index is another episode. */
export interface StoredEpisode {
  scenario: number;
  episode: number;
  seed: number;
  result: EpisodeResult;
}

/** The episodes under one key. */
export interface StoredRun {
  /** Those that were there when it was opened, in any order. */
  readonly episodes: readonly StoredEpisode[];
  /** Once this has settled, the episode outlives the process. */
  add(episode: StoredEpisode): void | Promise<void>;
}

export interface EpisodeStore {
  /** `fresh` first drops what the key holds. */
  open(key: string, options: { fresh: boolean }): Promise<StoredRun>;
}

export function memoryStore(): EpisodeStore {
  const runs = new Map<string, StoredEpisode[]>();
  return {
    async open(key, { fresh }) {
      const kept = (!fresh && runs.get(key)) || [];
      runs.set(key, kept);
      return { episodes: [...kept], add: (episode) => void kept.push(episode) };
    },
  };
}

/** Whether no key can cover it: a server or a Python class may have loaded other weights since. */
export function isOpaque({ kind }: PolicyChoice): boolean {
  return kind === "python" || kind === "openpi";
}

/** The stored episodes that a run takes in place of playing them. */
export function reusable(
  { episodes: stored }: StoredRun,
  { kind }: { kind: string },
  { episodes, seed }: { episodes: number; seed: number },
): StoredEpisode[] {
  // What stopped the earlier run may have reached Python first: a signal, or a lack of memory.
  const isSound = ({ outcome }: EpisodeResult): boolean => kind !== "python" || !outcome.fault;
  return stored.filter((each) => each.episode < episodes && each.seed === seed + each.episode && isSound(each.result));
}

/** A study has one model in many cells. */
const digests = new WeakMap<FileMap, string>();

function digestOf(parts: unknown): string {
  return digestBytes(encode(parts, { forceIntegerToFloat: true, ignoreUndefined: true, sortKeys: true }));
}

async function contentOf(policy: PolicyChoice, files: FileSource): Promise<object> {
  if ("files" in policy) {
    if (!digests.has(policy.files)) digests.set(policy.files, digestFiles(policy.files));
    return { ...policy, files: digests.get(policy.files) };
  }
  const source = policy.kind === "python" && (await files.read(policy.file));
  return source ? { ...policy, file: source } : policy;
}

/** Covers all that we can see of a policy. `files` has a Python class's file. */
export async function policyKey(policy: PolicyChoice, files: FileSource): Promise<string> {
  return digestOf(await contentOf(policy, files));
}

/**
 * Covers all that we can see of what decides a run's episodes, but for their seeds. That includes this build's own
 * sources, since no revision rises with a fix to a policy's runtime. `files` has a Python class's file.
 */
export async function storeKey(
  benchmark: Benchmark,
  { plan, envConfig, policy }: { plan: RunPlan; envConfig: EnvConfig; policy: PolicyChoice },
  files: FileSource,
): Promise<string> {
  // A digest leaves scripts out.
  const scripts = policy.kind === "reference" ? benchmark.select(envConfig).scenarios : [];
  const choices = [
    policy,
    ...scripts.flatMap(({ referencePolicy }) => (referencePolicy ? fileChoice(referencePolicy) : [])),
  ];
  const policies = await Promise.all(choices.map((choice) => contentOf(choice, files)));
  const { name, digest, revision, renderer, scenarios } = plan;
  const parts = [
    import.meta.env.SOURCE_DIGEST,
    name,
    digest,
    revision,
    renderer,
    scenarios.map((each) => each.name),
    envConfig,
    policies,
  ];
  return digestOf(parts);
}
