// The checks that need the evaluator to run.
import { createHash } from "node:crypto";
import { isDeepStrictEqual } from "node:util";
import type { Diagnostic } from "../../core/diagnostic.ts";
import type { HostedBenchmark, HostedEnv, HostedOutcome, Observed, Selection } from "../../evaluator/hosting/hosted.ts";
import type { FileMap } from "../../files/file-source.ts";
import type { EnvConfig, Manifest } from "../../manifest/manifest.ts";
import { selectableMetrics } from "../../manifest/metrics.ts";
import { randomPolicy } from "../../policy/baselines.ts";
import { drivePolicy } from "../../policy/policy-driver.ts";
import { measureRun } from "../../records/measurement.ts";
import { worstOf } from "../../scoring/counted-value.ts";
import { lineOf, problem } from "./problems.ts";

export const EXAMPLE_SUBMISSION = "example-submission";

/** Unlike any measured value, and exact in float32, so that one is known again in an observation. */
const SEEDS = [15_485_863n, 12_195_257n];

interface Run {
  /** What must be equal between two runs. */
  trace: unknown;
  metrics: Record<string, number>;
  showsSeed?: boolean;
}

async function playEpisode(env: HostedEnv, seed: bigint): Promise<{ hash: string; showsSeed: boolean }> {
  const nextAction = drivePolicy(randomPolicy(env.spec.actionSpace), env.spec, 0, seed);
  const hash = createHash("sha256");
  let showsSeed = false;
  function see({ observation }: Observed, rewards: number[] = []): void {
    for (const values of [...Object.values(observation), rewards].map((term) => Float64Array.from(term))) {
      hash.update(values);
      showsSeed ||= values.includes(Number(seed));
    }
  }

  see(await env.reset(seed, {}));
  for (let ended = false; !ended; ) {
    const steps = await env.step([await nextAction({})]);
    see(steps, steps.rewards);
    ended = steps.terminated || steps.truncated;
  }
  return { hash: hash.digest("hex"), showsSeed };
}

/** Random actions in a simulator of its own. The `order` of the seeds must make no difference. */
async function playSession(selection: Selection, order: number[]): Promise<Run> {
  const env = await selection.openEnv(0, { hidden: true });
  try {
    const outcomes: HostedOutcome[] = [];
    const played: Awaited<ReturnType<typeof playEpisode>>[] = [];
    for (const episode of order) {
      played[episode] = await playEpisode(env, SEEDS[episode]);
      outcomes[episode] = { ...(await env.outcome()), episode };
    }
    const plan = { isSuite: false, scenarios: selection.scenarios.slice(0, 1) };
    const { metrics } = (await env.measure?.(outcomes)) ?? measureRun(plan, outcomes);
    return { trace: played, metrics, showsSeed: played.some(({ showsSeed }) => showsSeed) };
  } finally {
    await env.close();
  }
}

function judge(mode: string, [first, second]: Run[], manifest: Manifest, source: string): Diagnostic[] {
  const declared = new Set([...selectableMetrics(manifest), ...Object.keys(manifest.safety_metrics ?? {})]);
  const problems = [...declared]
    .filter((name) => !Object.hasOwn(first.metrics, name))
    .map((name) => {
      const message = `The ${mode} mode gives no finite number for the declared metric ${name}.`;
      return problem("missing-metric", message, lineOf(source, name));
    });
  const line = lineOf(source, mode === "batch" ? /run_?batch_?eval/i : /\breset\(/);
  if (!isDeepStrictEqual(first, second)) {
    const differing = Object.keys(first.metrics).filter((name) => first.metrics[name] !== second.metrics[name]);
    const where = differing.length > 0 ? `, with different ${differing.join(", ")}` : "";
    const remedy = "Draw everything from the seed, and carry nothing over from an earlier episode.";
    problems.push(
      problem("nondeterministic", `The ${mode} mode gave two results from one seed${where}. ${remedy}`, line),
    );
  }
  if (first.showsSeed) problems.push(problem("seed-leak", "An observation holds the episode's hidden seed.", line));
  return problems;
}

/** Under a limit of 0, a fault scores 0 with a worst too. */
function checkWorsts(manifest: Manifest, source: string): Diagnostic[] {
  return Object.entries(manifest.safety_metrics ?? {}).flatMap(([name, { limit }]) => {
    if (limit === 0 || worstOf(manifest, name) !== undefined) return [];
    const message = `One abandoned episode leaves ${name} unknown, and the score 0. Give it a worst above its limit in metric_menu.`;
    return problem("missing-worst", message, lineOf(source, name), "warning");
  });
}

/** Runs each mode twice. `source` is the text in which problems are placed. */
export async function tryEvaluator(
  { select, modes, manifest, bundle }: HostedBenchmark,
  { envConfig, submission, source }: { envConfig: EnvConfig; submission?: FileMap; source: string },
): Promise<Diagnostic[]> {
  const selection = await select(envConfig);
  const problems: Diagnostic[] = [];
  if (modes.includes("interactive")) {
    const runs = [await playSession(selection, [0, 1]), await playSession(selection, [1, 0])];
    problems.push(...judge("interactive", runs, manifest, source), ...(bundle ? [] : checkWorsts(manifest, source)));
  }
  // A spec's batches are those very episodes.
  if (bundle || !modes.includes("batch")) return problems;
  if (!submission) {
    const message = `The batch mode cannot be tried without a submission. Put one in ${EXAMPLE_SUBMISSION}/.`;
    return [...problems, problem("missing-submission", message, lineOf(source, /run_?batch_?eval/i), "warning")];
  }
  const runBatch = async (): Promise<Run> => {
    const measured = await selection.runBatch?.(submission, SEEDS, new AbortController().signal);
    return { trace: measured, metrics: measured?.metrics ?? {} };
  };
  return [...problems, ...judge("batch", [await runBatch(), await runBatch()], manifest, source)];
}
