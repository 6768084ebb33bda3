import type { Finding } from "../core/diagnostic.ts";
import { BenchwrightError } from "../core/error.ts";
import type { Benchmark, Scenario } from "../env/benchmark.ts";
import type { SimulatedEnv } from "../env/env.ts";
import type { EnvConfig } from "../manifest/manifest.ts";
import { followApproach } from "./approach.ts";
import { checkStarts } from "./check-starts.ts";
import { findingAt } from "./finding.ts";
import { describeUnsolved, judgeBaselines, judgeReference, judgeReward, judgeStability } from "./judge-trials.ts";
import { type Pacing, type Pause, pauseFor } from "./pace.ts";
import { runTrials, type Trial, type TrialPolicy } from "./trial.ts";

/** `starts` plays no episode, `quick` leaves out the planner, and `full` nothing. */
export type Depth = "starts" | "quick" | "full";

export interface ExamOptions extends Pacing {
  depth: Depth;
}

/** How one policy did. */
export interface Tally {
  policy: TrialPolicy;
  n_episodes: number;
  n_success: number;
  /** Where the benchmark defines no success, so that `n_success` says nothing. */
  success_rule?: "none";
}

/** What the doctor found in one scenario. Paths count from that scenario's spec. */
export interface Exam {
  scenario: string;
  findings: Finding[];
  tallies: Tally[];
}

function talliesOf(trials: readonly Trial[], { successRule }: Scenario): Tally[] {
  const rule = successRule === "none" && { success_rule: successRule };
  return [...new Set(trials.map(({ policy }) => policy))].map((policy) => {
    const played = trials.filter((trial) => trial.policy === policy);
    return { policy, n_episodes: played.length, n_success: played.filter(({ success }) => success).length, ...rule };
  });
}

async function playEpisodes(
  env: SimulatedEnv,
  scenario: Scenario,
  mayPlan: boolean,
  pause: Pause,
): Promise<Omit<Exam, "scenario">> {
  const trials = await runTrials(env, scenario, "zero", pause);
  const findings: Finding[] = [];
  if (!trials.some(({ isSceneUnstable }) => isSceneUnstable)) {
    const approach = followApproach(env.clauses);
    trials.push(...(await runTrials(env, scenario, "random", pause)));
    // `lint` warns of a scene without actuators, where only the baselines run.
    const canAct = env.actionSpace.low.length > 0;
    try {
      if (canAct && scenario.referencePolicy)
        trials.push(...(await runTrials(env, scenario, "reference", pause, approach)));
    } catch (error) {
      if (!(error instanceof BenchwrightError && error.code === "bad-policy")) throw error;
      findings.push(findingAt(["reference_policy"], "error", error.code, error.message));
    }
    if (canAct && mayPlan && !trials.some(({ success }) => success)) {
      trials.push(...(await runTrials(env, scenario, "planner", pause, approach)));
      if (!trials.some(({ success }) => success)) findings.push(describeUnsolved(trials, approach));
    }
  }
  findings.push(
    ...judgeStability(trials),
    ...judgeBaselines(trials, env.clauses),
    ...judgeReference(trials),
    ...judgeReward(trials, env.clauses),
  );
  return { findings, tallies: talliesOf(trials, scenario) };
}

/** Checks each scenario that the resolved `envConfig` selects. The same benchmark always gives the same findings. */
export async function examine(benchmark: Benchmark, envConfig: EnvConfig, options: ExamOptions): Promise<Exam[]> {
  const { scenarios } = benchmark.select(envConfig);
  const exams: Exam[] = [];
  for (const [index, scenario] of scenarios.entries()) {
    const pause = pauseFor(options, { scenario: scenario.name, index, scenarios: scenarios.length });
    const env = await scenario.createEnv();
    try {
      const starts = await checkStarts(env, pause);
      // A spec may have no goal, and be scored by its reward. Code has one even where it shows no clause.
      const hasGoal = benchmark.bundle?.provider !== "spec" || env.clauses.some(({ role }) => role === "success");
      const isHopeless = starts.findings.some(({ code, severity }) => code === "unreachable" && severity === "error");
      const { findings, tallies } =
        options.depth !== "starts" && starts.canPlay
          ? await playEpisodes(env, scenario, options.depth === "full" && hasGoal && !isHopeless, pause)
          : { findings: [], tallies: [] };
      exams.push({ scenario: scenario.name, findings: [...starts.findings, ...findings], tallies });
    } finally {
      env.close();
    }
  }
  return exams;
}
