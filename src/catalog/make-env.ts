import { localFiles } from "#local-files";
import { BenchwrightError } from "../core/error.ts";
import { requireOptions } from "../core/options.ts";
import { listSome } from "../core/suggest.ts";
import type { EnvOptions, Scenario } from "../env/benchmark.ts";
import type { Env, ResetResult, SimulatedEnv } from "../env/env.ts";
import { type EpisodeCalls, leanUntilDrawn } from "../env/lean-until-drawn.ts";
import { VectorEnv } from "../env/vector-env.ts";
import { withDataset } from "./dataset-config.ts";
import { type Choices, resolveConfig } from "./env-config.ts";
import { openChosen } from "./with-robot.ts";

const MOST_ENVS = 1024;

async function onlyScenario(benchmark: string, choices: Choices): Promise<{ scenario: Scenario; hasBundle: boolean }> {
  requireOptions("option", choices, ["envConfig", "robot"]);
  const opened = await openChosen(benchmark, localFiles(), choices);
  const { scenarios } = opened.select(resolveConfig(opened, await withDataset(opened, choices)));
  if (scenarios.length > 1) {
    const members = listSome(scenarios.map(({ name }) => name));
    throw new BenchwrightError(
      "suite-has-no-env",
      `${benchmark} selects ${scenarios.length} benchmarks, and an env is one. Pick from: ${members}.`,
    );
  }
  return { scenario: scenarios[0], hasBundle: opened.bundle !== undefined };
}

export async function makeVectorEnv(benchmark: string, count: number, choices: Choices = {}): Promise<VectorEnv> {
  if (!Number.isInteger(count) || count < 1 || count > MOST_ENVS)
    throw new BenchwrightError("usage", `The number of envs must be a whole number from 1 to ${MOST_ENVS}.`);
  const { scenario } = await onlyScenario(benchmark, choices);
  const envs: Env[] = [];
  try {
    while (envs.length < count) envs.push(await scenario.createEnv());
    return new VectorEnv(envs);
  } catch (error) {
    for (const env of envs) env.close();
    throw error;
  }
}

/** Draws its pictures now, since the caller may read them at any later time. */
function keepable<Result extends ResetResult>(result: Result): Result {
  return { ...result, observation: { ...result.observation } };
}

interface Opened {
  /** Has the spaces and limits. */
  first: SimulatedEnv;
  /** Plays the episodes, where `first` does not do so alone. */
  env?: EpisodeCalls;
  /** Why it cannot be drawn. A scene whose looks do not compile can still be simulated. */
  failure?: BenchwrightError;
}

async function drawableAtOnce(scenario: Scenario): Promise<Opened> {
  try {
    return { first: await scenario.createEnv({ visuals: true }) };
  } catch (failure) {
    if (!(failure instanceof BenchwrightError)) throw failure;
    return { first: await scenario.createEnv(), failure };
  }
}

async function drawableOnDemand(scenario: Scenario): Promise<Opened> {
  const first = await scenario.createEnv();
  if (first.observedViews.length > 0) return { first };
  try {
    return { first, env: leanUntilDrawn(first, await scenario.createEnv({ visuals: true })) };
  } catch (failure) {
    if (failure instanceof BenchwrightError) return { first, failure };
    first.close();
    throw failure;
  }
}

/** `benchmark` is a registered name or a file. Close the env when you are done with it. */
export async function makeEnv(benchmark: string, options: Choices & EnvOptions = {}): Promise<Env> {
  requireOptions("option", options, ["envConfig", "robot", "visuals"]);
  const { visuals = true, ...choices } = options;
  const { scenario, hasBundle } = await onlyScenario(benchmark, choices);
  // The hooks of a benchmark in TypeScript may count their calls, or draw numbers of their own.
  const drawable = hasBundle ? drawableOnDemand : drawableAtOnce;
  const { first, env = first, failure } = visuals ? await drawable(scenario) : { first: await scenario.createEnv() };
  const keep: typeof keepable = first.observedViews.length > 0 ? keepable : (result) => result;
  // Only the public members, so that no program comes to rely on the rest.
  const { observationSpaces, actionSpace, maxSteps, controlPeriod } = first;
  return {
    observationSpaces,
    actionSpace,
    maxSteps,
    get instruction() {
      return env.instruction;
    },
    controlPeriod,
    reset: (options) => keep(env.reset(options)),
    step: (action) => keep(env.step(action)),
    scoreState: (state, action) => keep(env.scoreState(state, action)),
    render(request) {
      if (failure) throw failure;
      return env.render(request);
    },
    close: () => env.close(),
  };
}
