import { localFiles } from "#local-files";
import type { Benchmark, BenchmarkBundle } from "../../benchmark/benchmark.ts";
import type { EpisodeSummary, SimulatedEnv } from "../../benchmark/env.ts";
import { openBenchmark, openBundle } from "../../catalog/open.ts";
import { BenchwrightError } from "../../document/error.ts";
import { memorySource } from "../../files/file-source.ts";
import type { EnvConfig } from "../../manifest/manifest.ts";
import type { Seed } from "../../math/rng.ts";
import { blameStepError } from "../../rollout/divergence.ts";
import type { ScenarioPlan } from "../../scoring/measurement.ts";
import type { EnvSpec, Frame, Steps } from "./hosted.ts";

export type BenchmarkFacts = Required<Pick<Benchmark, "summary" | "manifest" | "digest" | "bundle">> & {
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
  last: Frame;
  /** Taken before the search for whose fault it was, which resets the env. */
  atFault?: EpisodeSummary;
}

/** A long chunk is played in slices, so that the process's other envs get their turn. */
const SLICE_MS = 20;

function factsOf({ summary, manifest, digest, bundle, members }: Benchmark): BenchmarkFacts {
  if (!bundle) throw new BenchwrightError("not-servable", `${summary.name} is code; serve it with --adapter.`);
  return { summary, manifest, digest, bundle, memberKeys: [...(members?.keys() ?? [])] };
}

/** What a simulation process does for the evaluator. */
export class SimulationHost {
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

  async select(source: KeyedBundle, envConfig: EnvConfig): Promise<ScenarioPlan> {
    const { isSuite, scenarios } = (await this.load(source)).select(envConfig);
    return { isSuite, scenarios: scenarios.map(({ name, manifest }) => ({ name, manifest })) };
  }

  async open(source: KeyedBundle, envConfig: EnvConfig, scenario: number): Promise<{ id: number; spec: EnvSpec }> {
    const env = await (await this.load(source)).select(envConfig).scenarios[scenario].createEnv();
    const id = this.nextId++;
    this.envs.set(id, { env, seed: 0, last: { observation: {}, info: {} } });
    const { observationSpaces, actionSpace, maxSteps, instruction } = env;
    return { id, spec: { observationSpaces, actionSpace, maxSteps, instruction } };
  }

  reset(id: number, seed: bigint, options: Record<string, unknown>): Frame {
    const open = this.get(id);
    open.seed = seed <= Number.MAX_SAFE_INTEGER ? Number(seed) : seed;
    open.atFault = undefined;
    open.last = open.env.reset({ seed: open.seed, options });
    return open.last;
  }

  /** Plays at least one of `actions`. */
  step(id: number, actions: Float64Array[]): Steps {
    const open = this.get(id);
    const rewards: number[] = [];
    const deadline = performance.now() + SLICE_MS;
    for (;;) {
      try {
        const { observation, info, reward, terminated, truncated } = open.env.step(actions[rewards.length]);
        open.last = { observation, info };
        const isLast = rewards.push(reward) === actions.length || performance.now() > deadline;
        if (terminated || truncated || isLast) return { observation, info, rewards, terminated, truncated };
      } catch (error) {
        open.atFault = open.env.summary();
        const fault = blameStepError(error, open.env, open.seed, open.atFault.steps + 1);
        return { ...open.last, rewards, terminated: false, truncated: true, fault };
      }
    }
  }

  summary(id: number): EpisodeSummary {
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
    if (bundle) {
      // They arrive as views into one message, and a reader may take a file's whole buffer for the file.
      const files = new Map([...bundle.files].map(([path, bytes]) => [path, new Uint8Array(bytes)]));
      this.latest = { key, benchmark: openBundle({ ...bundle, files }) };
    }
    if (this.latest?.key !== key) throw new Error("The simulator was not sent this benchmark.");
    return this.latest.benchmark;
  }
}
