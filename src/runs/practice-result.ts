import { basename } from "pathe";
import { ADAPTER } from "../catalog/adapter-reference.ts";
import { BenchwrightError } from "../core/error.ts";
import { type RendererFacts, runDigest } from "../env/renderer-facts.ts";
import { digestFiles } from "../files/digest.ts";
import type { EnvConfig, Manifest } from "../manifest/manifest.ts";
import { ENGINE } from "../physics/engine/engine-version.ts";
import { isPrivileged, referenceOf } from "../policy/policy-choice.ts";
import { aggregate, type EpisodeGroup, type RunMetrics } from "../scoring/aggregate.ts";
import { exposedToFailure } from "../scoring/counted-value.ts";
import { toCsv } from "../scoring/csv.ts";
import type { NumberedOutcome } from "../scoring/episode.ts";
import { isMeasured, lacksSuccess } from "../scoring/no-success.ts";
import { safetyFactors, safetyLimits } from "../scoring/score.ts";
import { causeOf, type EpisodeCause } from "./cause/group.ts";
import type { RunPlan } from "./episode-job.ts";
import type { RunnablePolicy } from "./episode-runner.ts";
import { warnOfMetrics } from "./metric-warnings.ts";
import type { OwnMetrics } from "./pools/pool.ts";
import type { RunWarning } from "./run-warnings.ts";

export interface PracticeEpisode extends NumberedOutcome {
  /** The member that it belongs to, in a suite. */
  benchmark?: string;
  seed: number;
  cause?: EpisodeCause;
}

export interface PolicyFacts {
  kind: RunnablePolicy["kind"];
  name: string;
  /** Of its files. */
  digest?: string;
  privileged: boolean;
  /** Whether the same run would give the same episodes. Not known of a server, of Python or of a caller's object. */
  reproducible: boolean;
}

export interface BenchmarkResult extends RunMetrics {
  benchmark: string;
  /** Where the benchmark declares safety metrics. */
  safety_factors?: Record<string, number>;
}

/** What `run --json` prints. */
export interface PracticeResult extends BenchmarkResult {
  format: 1;
  status: "success";
  engine: string;
  digest: string;
  revision: number;
  /** Where an observation reads a camera. */
  renderer?: RendererFacts;
  env_config: EnvConfig;
  policy: PolicyFacts;
  warnings: RunWarning[];
  /** Of a suite: its members, whose means the other figures are. */
  benchmarks?: BenchmarkResult[];
  episodes: PracticeEpisode[];
}

function factsOf(policy: RunnablePolicy): PolicyFacts {
  const { kind } = policy;
  if (kind === "object") return { kind, name: "object", privileged: false, reproducible: false };
  const facts = { kind, name: kind, privileged: isPrivileged(policy), reproducible: true };
  // Every checkpoint's own folder has the same name.
  if (kind === "python")
    return {
      ...facts,
      name: referenceOf(policy.library ? policy : { ...policy, file: basename(policy.file) }),
      reproducible: false,
    };
  // An address may carry a key.
  if (kind === "openpi") return { ...facts, name: new URL(policy.url).origin, reproducible: false };
  return "files" in policy ? { ...facts, name: policy.entry, digest: digestFiles(policy.files) } : facts;
}

/** An adapter's word stands, for its rate of success too. */
function adopt(measured: RunMetrics, { metrics, intervals }: OwnMetrics): RunMetrics {
  const rate = intervals.success_rate && {
    success_rate: metrics.success_rate,
    success_rate_ci: intervals.success_rate,
  };
  return { ...measured, ...rate, metrics, intervals };
}

function measure(
  manifest: Manifest,
  groups: readonly EpisodeGroup[],
  own?: OwnMetrics,
): Omit<BenchmarkResult, "benchmark"> {
  const measured = own ? adopt(aggregate(groups), own) : aggregate(groups);
  const limits = safetyLimits(manifest);
  return Object.keys(limits).length > 0
    ? { ...measured, safety_factors: safetyFactors(limits, measured.metrics) }
    : measured;
}

/** `episodes` has a list for each scenario of the plan. */
export function toPracticeResult(
  plan: RunPlan,
  { envConfig, policy }: { envConfig: EnvConfig; policy: RunnablePolicy },
  episodes: readonly PracticeEpisode[][],
  warnings: RunWarning[],
  own?: OwnMetrics,
): PracticeResult {
  const groups = plan.scenarios.map((scenario, index) => ({ ...scenario, outcomes: episodes[index] }));
  const exposed =
    own &&
    exposedToFailure(plan.manifest, envConfig.metric as string | undefined).filter(
      (name) => !Object.hasOwn(own.metrics, name),
    );
  return {
    format: 1,
    status: "success",
    benchmark: plan.name,
    engine: plan.engine ?? ENGINE,
    digest: runDigest(plan.digest, plan.renderer),
    revision: plan.revision,
    ...(plan.renderer && { renderer: plan.renderer }),
    env_config: envConfig,
    policy: factsOf(policy),
    warnings: [...warnings, ...warnOfMetrics(groups, plan.isSuite, exposed)],
    ...measure(plan.manifest, groups, own),
    ...(plan.isSuite && {
      benchmarks: groups.map((group) => ({ benchmark: group.name, ...measure(group.manifest, [group]) })),
    }),
    episodes: episodes.flat(),
  };
}

/** A report gives these places of their own. */
const STANDARD_METRICS = ["success_rate", "episode_reward", "episode_length"];

/** The metrics that a report lists after the standard ones. */
export function otherMetrics(result: PracticeResult): [string, number][] {
  return Object.entries(result.metrics).filter(
    ([name]) => !STANDARD_METRICS.includes(name) && isMeasured(result, name),
  );
}

/** A spec or an adapter may define no success, which is not a rate of 0. */
export function hasSuccess(result: PracticeResult): boolean {
  const { engine, metrics, n_success } = result;
  if (engine !== ADAPTER) return !lacksSuccess(result);
  return n_success > 0 || Object.hasOwn(metrics, "success_rate");
}

/** Whether its value of `metric` may be shown and compared. */
export function measures(result: PracticeResult, metric: string): boolean {
  return metric === "success_rate" ? hasSuccess(result) : isMeasured(result, metric);
}

/** A run in which every episode faulted measured nothing, so it is an error and not 0%. */
export function requireScore({ n_episodes, n_faults, faults, episodes }: PracticeResult): void {
  if (n_faults < n_episodes) return;
  const { fault, steps } = episodes[0];
  const lead = n_episodes === 1 ? "The episode faulted" : `All ${n_episodes} episodes faulted, the first`;
  const message = `${lead} at step ${steps} (${fault?.code}): ${fault?.message}`;
  throw new BenchwrightError("all-episodes-faulted", message, { n_episodes, n_faults, faults, episodes });
}

/** A row for each episode. */
export function resultToCsv(result: PracticeResult): string {
  const metrics = [...new Set(result.episodes.flatMap((episode) => Object.keys(episode.metrics)))];
  const plain = ["episode", "seed", "steps", "success", "failure", "cumulative_reward", "state_hash"] as const;
  return toCsv([
    ["benchmark", "policy", ...plain, "fault", "fault_message", ...metrics.map((name) => `metrics.${name}`), "cause"],
    ...result.episodes.map((episode) => [
      episode.benchmark ?? result.benchmark,
      result.policy.name,
      ...plain.map((key) => episode[key]),
      episode.fault?.code,
      episode.fault?.message,
      // What a faulted episode measured is not what it counts as.
      ...metrics.map((name) => (episode.fault ? undefined : episode.metrics[name])),
      episode.success ? undefined : causeOf(episode).summary,
    ]),
  ]);
}
