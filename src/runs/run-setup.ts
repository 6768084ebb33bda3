import { encode } from "@msgpack/msgpack";
import type { Benchmark, BenchmarkBundle } from "../env/benchmark.ts";
import { rendererFacts } from "../env/renderer-facts.ts";
import { digestBytes, digestFiles } from "../files/digest.ts";
import type { EnvConfig } from "../manifest/manifest.ts";
import type { PolicyChoice } from "../policy/policy-choice.ts";
import type { RunPlan } from "./episode-job.ts";

/** What the episodes of one run share, as data that crosses to workers. */
export interface RunSetup extends Pick<Benchmark, "checked"> {
  /**
   * Equal where all else here is. It covers each byte of the bundle, since a digest leaves scripts out. It cannot cover
   * what a server or a Python class has loaded.
   */
  key: string;
  plan: RunPlan;
  bundle: BenchmarkBundle;
  /** Resolved. */
  envConfig: EnvConfig;
  policy: PolicyChoice;
  /** An episode that takes more CPU time fails the run: a submitted scene can be endless. The key leaves it out. */
  episodeSeconds?: number;
  /** Whose share of an evaluator's cores and memory it takes. The key leaves it out. */
  account?: string;
}

type Planned = Pick<Benchmark, "summary" | "digest" | "revision" | "engine" | "manifest" | "checked">;
type Selection = Pick<RunPlan, "isSuite" | "renderer"> & { scenarios: Readonly<RunPlan["scenarios"]> };

/** What an env_config selects, with what decides its pixels. */
export async function selectRun(benchmark: Benchmark, envConfig: EnvConfig): Promise<Selection> {
  return { ...benchmark.select(envConfig), renderer: await rendererFacts(benchmark, envConfig) };
}

export function planRun({ summary, digest, revision, engine, manifest }: Planned, selection: Selection): RunPlan {
  const scenarios = selection.scenarios.map(({ name, manifest, successRule }) => ({ name, manifest, successRule }));
  const { isSuite, renderer } = selection;
  return {
    name: summary.name,
    digest,
    revision,
    ...(engine && { engine }),
    ...(renderer && { renderer }),
    manifest,
    isSuite,
    scenarios,
  };
}

export function setUpRun(
  benchmark: Planned,
  selection: Selection,
  choices: Pick<RunSetup, "bundle" | "envConfig" | "policy">,
): RunSetup {
  const plan = planRun(benchmark, selection);
  const digested = [choices.bundle, choices.policy].map((part) =>
    "files" in part ? { ...part, files: digestFiles(part.files) } : part,
  );
  // JSON would take -0 for 0, and the infinities for each other.
  const key = digestBytes(encode([plan, choices.envConfig, digested], { forceIntegerToFloat: true }));
  return { ...choices, key, plan, checked: benchmark.checked };
}
