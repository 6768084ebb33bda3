import { localFiles } from "#local-files";
import { openBenchmark, openBundle } from "../../catalog/open.ts";
import { BenchwrightError } from "../../core/error.ts";
import type { Benchmark, BenchmarkBundle, PolicyFiles } from "../../env/benchmark.ts";
import type { SimulatedEnv, StepResult } from "../../env/env.ts";
import { rendererFacts } from "../../env/renderer-facts.ts";
import { memorySource } from "../../files/file-source.ts";
import { withOwnBuffers } from "../../ipc/node-child.node.ts";
import type { EnvConfig } from "../../manifest/manifest.ts";
import type { Seed } from "../../math/rng.ts";
import type { ScenarioPlan } from "../../records/measurement.ts";
import { blameStepError } from "../../runs/divergence.ts";
import type { EpisodeOutcome } from "../../scoring/episode.ts";
import type { EnvSpec, Observed, Steps } from "./hosted.ts";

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

interface OpenEnv {
  env: SimulatedEnv;
  seed: Seed;
  /** Of the last step that went well. */
  last: Observed;
  /** The observation that was sent last, with every term computed. */
  sent: Observed["observation"];
  /** Taken before the search for whose fault it was, which resets the env. */
  atFault?: EpisodeOutcome;
}

/** A long chunk is played in slices, so that the process's other envs get their turn. */
const SLICE_MS = 20;

function factsOf({ summary, manifest, digest, revision, checked, bundle, members }: Benchmark): BenchmarkFacts {
  if (!bundle) throw new BenchwrightError("not-servable", `${summary.name} is code; serve it with --adapter.`);
  return { summary, manifest, digest, revision, checked, bundle, memberKeys: [...(members?.keys() ?? [])] };
}

/** What a simulation process does for the evaluator. */
export class EnvHost {
  private readonly envs = new Map<number, OpenEnv>();
  private nextId = 0;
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

  async open(source: KeyedBundle, envConfig: EnvConfig, scenario: number): Promise<{ id: number; spec: EnvSpec }> {
    const env = await (await this.load(source)).select(envConfig).scenarios[scenario].createEnv();
    const id = this.nextId++;
    this.envs.set(id, { env, seed: 0, last: { observation: {}, info: {} }, sent: {} });
    const { observationSpaces, actionSpace, maxSteps, instruction } = env;
    return { id, spec: { observationSpaces, actionSpace, maxSteps, instruction } };
  }

  reset(id: number, seed: bigint, options: Record<string, unknown>): Observed {
    const open = this.get(id);
    open.seed = seed <= Number.MAX_SAFE_INTEGER ? Number(seed) : seed;
    open.atFault = undefined;
    open.last = open.env.reset({ seed: open.seed, options });
    open.sent = { ...open.last.observation };
    return { observation: open.sent, info: open.last.info };
  }

  /** Plays at least one of `actions`, of the `left` that its chunk has. Only the chunk's end is observed. */
  step(id: number, actions: Float64Array[], left: number): Steps {
    const open = this.get(id);
    const rewards: number[] = [];
    const deadline = performance.now() + SLICE_MS;
    let step: StepResult;
    try {
      do {
        open.last = step = open.env.step(actions[rewards.length]);
        rewards.push(step.reward);
      } while (!step.terminated && !step.truncated && rewards.length < actions.length && performance.now() < deadline);
    } catch (error) {
      open.atFault = open.env.summary();
      const fault = blameStepError(error, open.env, open.seed, open.atFault.steps + 1);
      // A costly term can no longer be computed, so it stays as it was last seen.
      const cheap = open.env.observationSpaces.filter(({ costly }) => !costly);
      for (const { name } of cheap) open.sent[name] = open.last.observation[name];
      return { observation: open.sent, info: open.last.info, rewards, terminated: false, truncated: true, fault };
    }
    const { info, terminated, truncated } = step;
    const isEnd = terminated || truncated || rewards.length === left;
    if (isEnd) open.sent = { ...step.observation };
    return { observation: isEnd ? open.sent : {}, info, rewards, terminated, truncated };
  }

  summary(id: number): EpisodeOutcome {
    const { env, atFault } = this.get(id);
    return atFault ?? env.summary();
  }

  close(id: number): void {
    this.get(id).env.close();
    this.envs.delete(id);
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
