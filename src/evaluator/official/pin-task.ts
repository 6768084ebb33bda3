import { BenchwrightError } from "../../document/error.ts";
import type { EnvConfig } from "../../manifest/manifest.ts";
import { directionOf } from "../../manifest/metrics.ts";
import { checkTask } from "../../manifest/task.ts";
import { safetyLimits } from "../../scoring/score.ts";
import { orRefuse } from "../findings.ts";
import type { HostedBenchmark } from "../hosting/hosted.ts";
import type { Services } from "../services.ts";
import type { PinnedTask } from "../store/pinned-task.ts";

export interface TaskChoices {
  envConfig?: EnvConfig;
  nEpisodes: number;
  target?: number;
  baseline?: number;
}

/** Checks a task as `lint` would, and ties it to this version of its benchmark. */
export async function pinTask(
  { library, limits }: Services,
  benchmark: HostedBenchmark,
  { envConfig, nEpisodes, target, baseline }: TaskChoices,
  /** The submitter whose storage the benchmark's files take. */
  broughtBy?: string,
): Promise<PinnedTask> {
  const { manifest, digest, engine, seedBits, modes } = benchmark;
  const asked = { benchmark: benchmark.summary.name, env_config: envConfig, n_episodes: nEpisodes, target, baseline };
  const { format: _, ...task } = orRefuse("bad-task", "task", (report) => checkTask(asked, manifest, report));

  const scenarios = (await benchmark.select(task.env_config)).scenarios.map(({ name }) => name);
  const total = task.n_episodes * scenarios.length;
  if (total === 0) throw new BenchwrightError("bad-task", "The env_config selects no scenario.");
  if (total > limits.episodes) {
    const message = `The task has ${total} episodes in all, and this evaluator's limit is ${limits.episodes}.`;
    throw new BenchwrightError("episode-limit", message);
  }

  const metric = String(task.env_config.metric);
  const rule = {
    metric_name: metric,
    metric_direction: directionOf(manifest, metric),
    safety_limits: safetyLimits(manifest),
  };
  return { task, rule, digest, engine, bundleId: library.keep(benchmark, broughtBy), seedBits, modes, scenarios };
}
