import { BenchwrightError } from "../../core/error.ts";
import { drawsAlike, runDigest } from "../../env/renderer-facts.ts";
import type { EnvConfig } from "../../manifest/manifest.ts";
import { directionOf } from "../../manifest/metrics.ts";
import { checkTask } from "../../manifest/task.ts";
import { whyUnmeasured } from "../../scoring/no-success.ts";
import { safetyLimits } from "../../scoring/score.ts";
import { withServedDataset } from "../datasets-folder.ts";
import { orRefuse } from "../findings.ts";
import type { HostedBenchmark } from "../hosting/hosted.ts";
import type { Library } from "../hosting/library.ts";
import type { Services } from "../services.ts";
import type { PinnedTask } from "../store/pinned-task.ts";

export interface TaskChoices {
  envConfig?: EnvConfig;
  nEpisodes: number;
  target?: number;
  baseline?: number;
}

export interface TaskUse {
  /** The submitter whose storage the benchmark's files take. */
  broughtBy?: string;
  /** A challenge ranks by its metric, even without a target. */
  isRanked?: boolean;
}

/** Files that came with a task are the served benchmark too, where they have its name and its digest. */
export async function lookUpOrigin(library: Library, name: string, digest: string): Promise<PinnedTask["origin"]> {
  const served = await library.get(name).catch(() => undefined);
  return served?.digest === digest ? "served" : "submitted";
}

/** Checks a task as `lint` would, and ties it to this version of its benchmark. */
export async function pinTask(
  { library, limits, datasets }: Services,
  benchmark: HostedBenchmark,
  { envConfig: given, nEpisodes, target, baseline }: TaskChoices,
  { broughtBy, isRanked }: TaskUse = {},
): Promise<PinnedTask> {
  const { manifest, digest, engine, revision, seedBits, modes } = benchmark;
  const envConfig = await withServedDataset(datasets, benchmark, given);
  const asked = { benchmark: benchmark.summary.name, env_config: envConfig, n_episodes: nEpisodes, target, baseline };
  const { format: _, ...task } = orRefuse("bad-task", "task", (report) => checkTask(asked, manifest, report));

  const { renderer, ...selection } = await benchmark.select(task.env_config, broughtBy);
  const scenarios = selection.scenarios.map(({ name }) => name);
  const total = task.n_episodes * scenarios.length;
  if (total === 0) throw new BenchwrightError("bad-task", "The env_config selects no scenario.");
  if (total > limits.episodes) {
    const message = `The task has ${total} episodes in all, and this evaluator's limit is ${limits.episodes}.`;
    throw new BenchwrightError("episode-limit", message);
  }

  const metric = String(task.env_config.metric);
  const unmeasured = (isRanked || target !== undefined) && whyUnmeasured(metric, selection.scenarios);
  if (unmeasured) throw new BenchwrightError("bad-task", unmeasured);
  const rule = {
    metric_name: metric,
    metric_direction: directionOf(manifest, metric),
    safety_limits: safetyLimits(manifest),
  };
  const bundleId = library.keep(benchmark, broughtBy);
  let origin = await lookUpOrigin(library, task.benchmark, digest);
  // A bundle may bring textures of its own, which the benchmark's digest leaves out.
  if (origin === "served" && renderer?.assets_digest) {
    const served = await (await library.get(task.benchmark)).select(task.env_config, broughtBy);
    if (!drawsAlike(served.renderer, renderer)) origin = "submitted";
  }
  return {
    task,
    rule,
    origin,
    digest: runDigest(digest, renderer),
    engine,
    revision,
    renderer,
    bundleId,
    seedBits,
    modes,
    scenarios,
  };
}
