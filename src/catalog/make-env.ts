import { localFiles } from "#local-files";
import type { Env } from "../benchmark/env.ts";
import { BenchwrightError } from "../document/error.ts";
import { requireOptions } from "../document/options.ts";
import { listSome } from "../document/suggest.ts";
import { type Choices, resolveConfig } from "./env-config.ts";
import { openBenchmark } from "./open.ts";

/** `benchmark` is a registered name or a file. Close the env when you are done with it. */
export async function makeEnv(benchmark: string, choices: Choices = {}): Promise<Env> {
  requireOptions("option", choices, ["envConfig", "robot"]);
  const opened = await openBenchmark(benchmark, localFiles());
  const { scenarios } = opened.select(resolveConfig(opened, choices));
  if (scenarios.length > 1) {
    const members = listSome(scenarios.map(({ name }) => name));
    throw new BenchwrightError(
      "suite-has-no-env",
      `${benchmark} selects ${scenarios.length} benchmarks, and an env is one. Pick from: ${members}.`,
    );
  }
  const env = await scenarios[0].createEnv();
  // Only the public members, so that no program comes to rely on the rest.
  const { observationSpaces, actionSpace, maxSteps, instruction, controlPeriod } = env;
  return {
    observationSpaces,
    actionSpace,
    maxSteps,
    instruction,
    controlPeriod,
    reset: (options) => env.reset(options),
    step: (action) => env.step(action),
    scoreState: (state, action) => env.scoreState(state, action),
    close: () => env.close(),
  };
}
