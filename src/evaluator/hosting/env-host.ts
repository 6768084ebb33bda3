import { localFiles } from "#local-files";
import { openBenchmark, openBundle } from "../../catalog/open.ts";
import { BenchwrightError } from "../../core/error.ts";
import type { Benchmark, BenchmarkBundle, PolicyFiles } from "../../env/benchmark.ts";
import { rendererFacts } from "../../env/renderer-facts.ts";
import { memorySource } from "../../files/file-source.ts";
import { withOwnBuffers } from "../../ipc/node-child.node.ts";
import type { EnvConfig } from "../../manifest/manifest.ts";
import type { ScenarioPlan } from "../../records/measurement.ts";
import type { EpisodeOutcome } from "../../scoring/episode.ts";
import type { SlicedExam } from "../proposals/sliced-exam.ts";
import type { EnvSpec, Observed, Steps } from "./hosted.ts";
import { OpenEnv } from "./open-env.ts";

export type BenchmarkFacts = Pick<Benchmark, "summary" | "manifest" | "digest" | "revision" | "checked"> & {
  bundle: BenchmarkBundle;
  memberKeys: string[];
};

/** A bundle with a key that stands for it, so that a process need not open it again. */
export interface KeyedBundle {
  key: string;
  /** Left out where it is the one that was sent last. */
  bundle?: BenchmarkBundle;
}

function factsOf({ summary, manifest, digest, revision, checked, bundle, members }: Benchmark): BenchmarkFacts {
  if (!bundle) throw new BenchwrightError("not-servable", `${summary.name} is code; serve it with --adapter.`);
  return { summary, manifest, digest, revision, checked, bundle, memberKeys: [...(members?.keys() ?? [])] };
}

/** What a simulation process does for the evaluator. */
export class EnvHost {
  private readonly envs = new Map<number, OpenEnv>();
  private nextId = 0;
  private exam: SlicedExam | undefined;
  private latest: { key: string; benchmark: Promise<Benchmark> } | undefined;

  async inspectName(name: string, mayBeFile: boolean): Promise<BenchmarkFacts> {
    return factsOf(await openBenchmark(name, mayBeFile ? localFiles() : memorySource(new Map())));
  }

  async inspect(source: KeyedBundle, member = ""): Promise<BenchmarkFacts> {
    const benchmark = await this.load(source);
    return factsOf(benchmark.members?.get(member) ?? benchmark);
  }

  async select(source: KeyedBundle, envConfig: EnvConfig): Promise<ScenarioPlan & { references: PolicyFiles[] }> {
    const benchmark = await this.load(source);
    const { isSuite, scenarios } = benchmark.select(envConfig);
    return {
      isSuite,
      renderer: await rendererFacts(benchmark, envConfig),
      scenarios: scenarios.map(({ name, manifest, successRule }) => ({ name, manifest, successRule })),
      references: scenarios.flatMap(({ referencePolicy }) => referencePolicy ?? []),
    };
  }

  async open(
    source: KeyedBundle,
    envConfig: EnvConfig,
    scenario: number,
    hidden = false,
  ): Promise<{ id: number; spec: EnvSpec }> {
    const env = await (await this.load(source)).select(envConfig).scenarios[scenario].createEnv();
    const id = this.nextId++;
    this.envs.set(id, new OpenEnv(env, hidden));
    const { observationSpaces, actionSpace, maxSteps, instruction } = env;
    return { id, spec: { observationSpaces, actionSpace, maxSteps, instruction } };
  }

  reset(id: number, seed: bigint, options: Record<string, unknown>): Observed {
    return this.get(id).reset(seed, options);
  }

  step(id: number, actions: Float64Array[], left: number): Steps {
    return this.get(id).step(actions, left);
  }

  summary(id: number): EpisodeOutcome {
    return this.get(id).summary();
  }

  close(id: number): void {
    this.get(id).env.close();
    this.envs.delete(id);
  }

  async startExam(bundle: BenchmarkBundle, envConfig: EnvConfig, limitSeconds: number): Promise<void> {
    const { SlicedExam } = await import("../proposals/sliced-exam.ts");
    this.exam = new SlicedExam({ ...bundle, files: withOwnBuffers(bundle.files) }, envConfig, limitSeconds);
  }

  resumeExam(): ReturnType<SlicedExam["resume"]> {
    return (this.exam as SlicedExam).resume();
  }

  private get(id: number): OpenEnv {
    const open = this.envs.get(id);
    if (!open) throw new BenchwrightError("not-found", "The env is closed.");
    return open;
  }

  private load({ key, bundle }: KeyedBundle): Promise<Benchmark> {
    if (bundle) this.latest = { key, benchmark: openBundle({ ...bundle, files: withOwnBuffers(bundle.files) }) };
    if (this.latest?.key !== key) throw new Error("The simulator was not sent this benchmark.");
    return this.latest.benchmark;
  }
}
