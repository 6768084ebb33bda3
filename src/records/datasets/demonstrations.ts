import { resolveConfig } from "../../catalog/env-config.ts";
import { openBundle } from "../../catalog/open.ts";
import { DTYPES, sizeOf } from "../../core/array.ts";
import { BenchwrightError } from "../../core/error.ts";
import { listQuoted } from "../../core/suggest.ts";
import type { Observation, SimulatedEnv, StepResult } from "../../env/env.ts";
import { clamp, sum } from "../../math/portable.ts";
import { rowsOf } from "../../policy/observation-layout.ts";
import { RENDERER_REVISION } from "../../render/picture.ts";
import type { PracticeEpisode } from "../../runs/practice-result.ts";
import { resimulate } from "../../runs/resimulate.ts";
import type { Recording } from "../recording.ts";
import { type NpyArray, stack, textArray } from "./npz.ts";

const MOST_PICTURE_MIB = 1024;

export interface DemonstrationChoices {
  /** The member, where a suite was recorded. */
  benchmark?: string;
  successful?: boolean;
}

interface Transition extends Omit<StepResult, "observation"> {
  before: Observation;
  action: Float64Array;
  after: Observation;
}

/** A recording keeps no observations, so they are simulated again. Gives nothing where the episode now goes otherwise. */
function transitionsOf(env: SimulatedEnv, recorded: PracticeEpisode, actions: Float64Array): Transition[] | undefined {
  const { low, high } = env.actionSpace;
  const transitions: Transition[] = [];
  const start = { ...env.reset({ seed: recorded.seed }).observation };
  const ended = resimulate(env, rowsOf(actions, recorded.steps), ({ observation, ...rest }, asked) => {
    const action = asked.map((value, index) => clamp(value, low[index], high[index]));
    transitions.push({ before: transitions.at(-1)?.after ?? start, action, after: { ...observation }, ...rest });
  });
  const { state_hash, success } = env.summary();
  return ended && state_hash === recorded.state_hash && success === recorded.success ? transitions : undefined;
}

/** All is held in memory, several times over. */
function requireRoom({ observationSpaces }: SimulatedEnv, steps: number): void {
  const pictures = observationSpaces.filter(({ costly }) => costly);
  const stepBytes = sum(pictures.map(({ dtype, shape }) => DTYPES[dtype].array.BYTES_PER_ELEMENT * sizeOf(shape)));
  const mib = Math.ceil((steps * stepBytes) / 1024 / 1024);
  if (mib <= MOST_PICTURE_MIB) return;
  const message = `The pictures of these episodes take ${mib} MiB, and one export holds at most ${MOST_PICTURE_MIB}.`;
  throw new BenchwrightError("too-large", `${message} Record fewer episodes, or smaller pictures.`);
}

/** The episodes that ran to their end, as named arrays with a row for each step or for each episode. */
export async function toDemonstrations(
  { bundle, result, traces }: Recording,
  choices: DemonstrationChoices,
): Promise<Record<string, NpyArray>> {
  const benchmark = await openBundle(bundle);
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
    requireRoom(env, sum(chosen.map(({ steps }) => steps)));
    const steps = chosen.flatMap((episode) => {
      const transitions = transitionsOf(env, episode, episode.actions);
      if (transitions) return transitions;
      const message = `Episode ${episode.episode} does not simulate as it was recorded, under revision ${result.revision}.`;
      throw new BenchwrightError("replay-differs", `${message} "benchwright replay" shows where.`);
    });
    const terms = env.observationSpaces.flatMap(({ name, shape, dtype }) => [
      [`observations/${name}`, stack(steps, shape, dtype, ({ before }) => before[name])],
      [`next_observations/${name}`, stack(steps, shape, dtype, ({ after }) => after[name])],
    ]);
    const { engine, digest, env_config, policy } = result;
    // Observations and rewards follow today's rules, whichever made the recording.
    const { revision } = benchmark;
    const renderer = result.renderer && { ...result.renderer, revision: RENDERER_REVISION };
    const facts = { benchmark: scenario.name, engine, digest, revision, renderer, env_config, policy };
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
        JSON.stringify({
          format: 1,
          ...facts,
          instruction: env.instruction,
          observation_terms,
          control_period: env.controlPeriod,
        }),
      ),
    };
  } finally {
    env.close();
  }
}
