import type { Benchmark } from "../benchmark/benchmark.ts";
import type { Observation, SimulatedEnv } from "../benchmark/env.ts";
import { resolveConfig } from "../catalog/env-config.ts";
import { BenchwrightError } from "../document/error.ts";
import { listQuoted } from "../document/suggest.ts";
import { clamp } from "../math/portable.ts";
import { rowsOf } from "../policy/observation-layout.ts";
import { type NpyArray, stack, textArray } from "./npz.ts";
import type { PracticeEpisode } from "./practice-result.ts";
import type { Recording } from "./recording.ts";

export interface DemonstrationChoices {
  /** The member, where a suite was recorded. */
  benchmark?: string;
  successful?: boolean;
}

interface Transition {
  before: Observation;
  action: Float64Array;
  after: Observation;
  reward: number;
  terminated: boolean;
  truncated: boolean;
}

function copyOf(observation: Observation): Observation {
  return Object.fromEntries(Object.entries(observation).map(([name, values]) => [name, values.slice()]));
}

/** A recording keeps no observations, so they are simulated again. */
function transitionsOf(env: SimulatedEnv, recorded: PracticeEpisode, actions: Float64Array): Transition[] {
  const { low, high } = env.actionSpace;
  const transitions: Transition[] = [];
  let before = copyOf(env.reset({ seed: recorded.seed }).observation);
  for (const asked of rowsOf(actions, recorded.steps)) {
    const { observation, reward, terminated, truncated } = env.step(asked);
    const action = asked.map((value, index) => clamp(value, low[index], high[index]));
    const after = copyOf(observation);
    transitions.push({ before, action, after, reward, terminated, truncated });
    before = after;
    if (terminated || truncated) break;
  }
  if (env.summary().state_hash === recorded.state_hash) return transitions;
  const message = `Episode ${recorded.episode} does not simulate as it was recorded. "benchwright replay" shows where.`;
  throw new BenchwrightError("replay-differs", message);
}

/** The episodes that ran to their end, as named arrays with a row for each step or for each episode. */
export async function toDemonstrations(
  benchmark: Benchmark,
  { result, traces }: Recording,
  choices: DemonstrationChoices,
): Promise<Record<string, NpyArray>> {
  const { scenarios } = benchmark.select(resolveConfig(benchmark, { envConfig: result.env_config }));
  const wanted = choices.benchmark ?? (scenarios.length === 1 ? scenarios[0].name : undefined);
  const scenario = scenarios.find(({ name }) => name === wanted);
  if (!scenario) {
    const names = listQuoted(scenarios.map(({ name }) => name));
    throw new BenchwrightError("unknown-benchmark", `The recording holds ${names}. Choose one with --benchmark.`);
  }
  const chosen = result.episodes
    .map((episode, index) => ({ ...episode, actions: traces[index].actions }))
    .filter(({ benchmark: member = scenario.name }) => member === scenario.name)
    .filter(({ fault, success }) => !fault && (success || !choices.successful));
  if (chosen.length === 0) {
    const kind = choices.successful ? "succeeded" : "ran to its end";
    throw new BenchwrightError("no-episodes", `No recorded episode of ${scenario.name} ${kind}.`);
  }

  const env = await scenario.createEnv();
  try {
    const steps = chosen.flatMap((episode) => transitionsOf(env, episode, episode.actions));
    const terms = env.observationSpaces.flatMap(({ name, shape }) => [
      [`observations/${name}`, stack(steps, shape, "float64", ({ before }) => before[name])],
      [`next_observations/${name}`, stack(steps, shape, "float64", ({ after }) => after[name])],
    ]);
    const { engine, digest, env_config, policy } = result;
    const facts = { benchmark: scenario.name, engine, digest, env_config, policy, instruction: env.instruction };
    const observation_terms = env.observationSpaces.map(({ name }) => name);
    return {
      ...Object.fromEntries(terms),
      actions: stack(steps, env.actionSpace.shape, "float64", ({ action }) => action),
      rewards: stack(steps, [], "float64", ({ reward }) => [reward]),
      terminated: stack(steps, [], "bool", ({ terminated }) => [Number(terminated)]),
      truncated: stack(steps, [], "bool", ({ truncated }) => [Number(truncated)]),
      episode_lengths: stack(chosen, [], "int64", (episode) => [episode.steps]),
      episode_seeds: stack(chosen, [], "int64", ({ seed }) => [seed]),
      episode_success: stack(chosen, [], "bool", ({ success }) => [Number(success)]),
      metadata: textArray(
        JSON.stringify({ format: 1, ...facts, observation_terms, control_period: env.controlPeriod }),
      ),
    };
  } finally {
    env.close();
  }
}
