import { existsSync } from "node:fs";
import { mkdir, mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { BenchwrightError } from "../../document/error.ts";
import type { FileMap } from "../../files/file-source.ts";
import type { EnvConfig } from "../../manifest/manifest.ts";
import { checkManifest } from "../../manifest/validate.ts";
import type { Measurement } from "../../scoring/measurement.ts";
import { orRefuse } from "../findings.ts";
import type { HostedBenchmark, HostedEnv } from "../hosting/hosted.ts";
import { connectProcess } from "../hosting/process.ts";
import { type Connect, Remote } from "../hosting/remote.ts";
import type { Limits } from "../limits.ts";
import type { AdapterApi, AdapterDeclaration } from "./adapter-api.ts";
import { adapterDigester } from "./adapter-digest.ts";
import { AdapterEnv, closeAdapter } from "./adapter-env.ts";
import { toMeasurement } from "./adapter-metrics.ts";
import { adapterError, toEnvSpec } from "./adapter-spaces.ts";
import { connectPython } from "./python-host.ts";

/** How adapters of one language are run. Each start holds one instance and answers `AdapterApi`. */
interface AdapterRuntime {
  files: RegExp;
  connect(quiet: boolean): Connect;
}

const RUNTIMES: AdapterRuntime[] = [
  { files: /\.m?[jt]s$/, connect: (quiet) => connectProcess("adapter", quiet) },
  { files: /\.py$/, connect: (quiet) => connectPython("adapter", quiet) },
];
const GYMNASIUM: AdapterRuntime = { files: /^gymnasium:(.+)$/, connect: (quiet) => connectPython("gymnasium", quiet) };

function parseReference(reference: string): { file: string; className: string; runtime: AdapterRuntime } {
  const envId = GYMNASIUM.files.exec(reference)?.[1];
  if (envId) return { file: "", className: envId, runtime: GYMNASIUM };
  const [, file = "", className = ""] = /^(.+):([\p{L}_$][\p{L}\p{N}_$]*)$/u.exec(reference) ?? [];
  const runtime = RUNTIMES.find(({ files }) => files.test(file));
  if (runtime && !existsSync(file)) throw new BenchwrightError("missing-file", `Cannot find the adapter ${file}.`);
  if (runtime) return { file: resolve(file), className, runtime };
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
export async function hostAdapter(reference: string, limits: Limits, stopped: AbortSignal): Promise<HostedBenchmark> {
  const { file, className, runtime } = parseReference(reference);
  let remotes: Remote<AdapterApi>[] = [];
  stopped.addEventListener("abort", () => {
    for (const remote of remotes) remote.close();
  });

  /** Loads the class afresh for `work`, which ends the remote or hands it on. A failure ends it. */
  async function launch<T>(
    { quiet, seconds = limits.simulation_seconds }: { quiet: boolean; seconds?: number },
    work: (remote: Remote<AdapterApi>, declaration: AdapterDeclaration) => Promise<T>,
  ): Promise<T> {
    stopped.throwIfAborted();
    const remote = new Remote<AdapterApi>(runtime.connect(quiet), seconds);
    remotes = [...remotes.filter(({ alive }) => alive), remote];
    try {
      return await work(remote, await remote.call("load", file, className));
    } catch (error) {
      remote.close();
      throw error;
    }
  }

  const { modes, seedBits, sources, ...declared } = await launch({ quiet: false }, async (remote, declaration) => {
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

  async function openEnv(envConfig: EnvConfig, hidden: boolean): Promise<HostedEnv> {
    await checkUnchanged();
    return launch(
      { quiet: hidden },
      async (remote) => new AdapterEnv(remote, manifest, toEnvSpec(await remote.call("construct", envConfig))),
    );
  }

  async function runBatch(
    envConfig: EnvConfig,
    files: FileMap,
    seeds: bigint[],
    signal: AbortSignal,
  ): Promise<Measurement> {
    await checkUnchanged();
    return inFolderOf(files, (folder) =>
      launch({ quiet: true, seconds: limits.adapter_batch_seconds }, async (remote) => {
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
    engine: "adapter",
    modes,
    seedBits,
    select: async (envConfig) => ({
      isSuite: false,
      scenarios: [{ name: className, manifest }],
      openEnv: (_, { hidden }) => openEnv(envConfig, hidden),
      runBatch: (...batch) => runBatch(envConfig, ...batch),
    }),
  };
}
