import { existsSync } from "node:fs";
import { mkdir, mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { ADAPTER, parseAdapterReference } from "../../catalog/adapter-reference.ts";
import { BenchwrightError } from "../../core/error.ts";
import type { FileMap } from "../../files/file-source.ts";
import { connectNode } from "../../ipc/node-child.node.ts";
import { connectPython } from "../../ipc/python-child.node.ts";
import { type Connect, Remote } from "../../ipc/remote.node.ts";
import type { EnvConfig } from "../../manifest/manifest.ts";
import { checkManifest } from "../../manifest/validate.ts";
import type { Measurement } from "../../records/measurement.ts";
import { orRefuse } from "../findings.ts";
import type { HostedBenchmark, HostedEnv } from "../hosting/hosted.ts";
import type { Limits } from "../limits.ts";
import { type MemoryBudget, PROCESS_BYTES } from "../sharing/memory-budget.ts";
import { HARNESS_NAME } from "../store/tokens.ts";
import type { AdapterApi, AdapterDeclaration } from "./adapter-api.ts";
import { adapterDigester } from "./adapter-digest.ts";
import { AdapterEnv, closeAdapter } from "./adapter-env.ts";
import { scoringRevision, toMeasurement } from "./adapter-metrics.ts";
import { adapterError, toEnvSpec } from "./adapter-spaces.ts";

/** `connect` starts a process that holds one instance and answers `AdapterApi`. */
function parseReference(reference: string): { file: string; className: string; connect(quiet: boolean): Connect } {
  const { file, className = "" } = parseAdapterReference(reference) ?? {};
  if (file === "") return { file, className, connect: (quiet) => connectPython("gymnasium", quiet) };
  if (file && !existsSync(file)) throw new BenchwrightError("missing-file", `Cannot find the adapter ${file}.`);
  const connect = file?.endsWith(".py") ? connectPython : connectNode;
  if (file) return { file: resolve(file), className, connect: (quiet) => connect("adapter", quiet) };
  throw new BenchwrightError(
    "bad-adapter",
    `An adapter is FILE:CLASS, such as maze.py:Maze, or gymnasium:ID; got "${reference}".`,
  );
}

async function inFolderOf<T>(files: FileMap, work: (folder: string) => Promise<T>): Promise<T> {
  const folder = await mkdtemp(join(tmpdir(), "benchwright-submission-"));
  try {
    for (const [path, bytes] of files) {
      await mkdir(dirname(join(folder, path)), { recursive: true });
      await writeFile(join(folder, path), bytes);
    }
    return await work(folder);
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}

/** Serves the adapter that `reference` names as `FILE:CLASS`, under the class's name, until `stopped`. */
export async function hostAdapter(
  reference: string,
  limits: Limits,
  memory: MemoryBudget,
  stopped: AbortSignal,
): Promise<HostedBenchmark> {
  const { file, className, connect } = parseReference(reference);
  let remotes: Remote<AdapterApi>[] = [];
  stopped.addEventListener("abort", () => {
    for (const remote of remotes) remote.close();
  });

  /** Loads the class afresh for `work`, which ends the remote or hands it on. A failure ends it. */
  async function launch<T>(
    { account, quiet, seconds = limits.simulation_seconds }: { account: string; quiet: boolean; seconds?: number },
    work: (remote: Remote<AdapterApi>, declaration: AdapterDeclaration) => Promise<T>,
  ): Promise<T> {
    stopped.throwIfAborted();
    memory.admit(account, PROCESS_BYTES);
    const remote = new Remote<AdapterApi>(connect(quiet), seconds);
    const holding = memory.track(remote, account, "loading");
    remotes = [...remotes.filter(({ alive }) => alive), remote];
    try {
      const done = await work(remote, await remote.call("load", file, className));
      holding.use = quiet ? "session" : "practice";
      return done;
    } catch (error) {
      remote.close();
      throw error;
    }
  }

  const {
    modes,
    seedBits,
    revision = 1,
    sources,
    ...declared
  } = await launch({ account: HARNESS_NAME, quiet: false }, async (remote, declaration) => {
    const sources = await remote.call("sources");
    remote.close();
    return { ...declaration, sources };
  });
  if (!Number.isInteger(seedBits) || seedBits < 1 || seedBits > 256) throw adapterError("needs 1 to 256 seed bits");
  const manifest = orRefuse("bad-manifest", reference, (report) => checkManifest(declared.manifest, report));

  const digestNow = adapterDigester(className, { ...sources, ...(file && { file }) });
  const digest = await digestNow();

  async function checkUnchanged(): Promise<void> {
    if ((await digestNow().catch(() => undefined)) === digest) return;
    const message = `${className}, or a file or package that it uses, has changed. Restart the evaluator.`;
    throw new BenchwrightError("benchmark-changed", message);
  }

  async function openEnv(account: string, envConfig: EnvConfig, hidden: boolean): Promise<HostedEnv> {
    await checkUnchanged();
    return launch({ account, quiet: hidden }, async (remote) => {
      const declared = await remote.call("construct", envConfig);
      return new AdapterEnv(
        remote,
        manifest,
        toEnvSpec(declared),
        declared.clipsActions !== false,
        envConfig.metric as string | undefined,
      );
    });
  }

  async function runBatch(
    account: string,
    envConfig: EnvConfig,
    files: FileMap,
    seeds: bigint[],
    signal: AbortSignal,
  ): Promise<Measurement> {
    await checkUnchanged();
    return inFolderOf(files, (folder) =>
      launch({ account, quiet: true, seconds: limits.adapter_batch_seconds }, async (remote) => {
        signal.throwIfAborted();
        signal.addEventListener("abort", () => remote.close());
        await remote.call("construct", { ...envConfig, _eval_seeds: seeds });
        const metrics = await remote.call("runBatchEval", folder);
        await closeAdapter(remote);
        return toMeasurement(metrics, seeds.length);
      }),
    );
  }

  return {
    summary: { name: className, instruction: "", supported_robots: [], default_robot: null, max_steps: 0 },
    manifest,
    digest,
    engine: ADAPTER,
    revision: Math.max(revision, scoringRevision(manifest)),
    modes,
    seedBits,
    select: async (envConfig, account = HARNESS_NAME) => ({
      isSuite: false,
      scenarios: [{ name: className, manifest }],
      openEnv: (_, { hidden }) => openEnv(account, envConfig, hidden),
      runBatch: (...batch) => runBatch(account, envConfig, ...batch),
    }),
  };
}
