// A recording keeps no observations, so an export simulates each episode again.
import { BenchwrightError } from "../../core/error.ts";
import type { EnvOptions } from "../../env/benchmark.ts";
import type { Observation, SimulatedEnv, StepResult } from "../../env/env.ts";
import { clamp } from "../../math/portable.ts";
import { rowsOf } from "../../policy/observation-layout.ts";
import type { PracticeEpisode } from "../../runs/practice-result.ts";
import type { Selection } from "./selection.ts";

/** One of an episode's `steps + 1` states. The env is in it until the next one is taken. */
export interface Moment {
  observation: Observation;
  /** What led to it. The start has none. */
  arrival?: Omit<StepResult, "observation"> & { action: Float64Array };
  isLast: boolean;
}

export interface Playback {
  /** Just reset, until `moments` goes on. The episodes of one benchmark share it. */
  env: SimulatedEnv;
  benchmark: string;
  recorded: PracticeEpisode;
  /** It throws where the episode does not go as it was recorded. */
  moments: AsyncIterable<Moment>;
}

/** Milliseconds of work after which the event loop gets a turn, so that Ctrl-C is heard within an episode. */
const LONGEST_TURN = 200;

async function* momentsOf(
  env: SimulatedEnv,
  start: Observation,
  recorded: PracticeEpisode,
  actions: Float64Array,
  differs: () => BenchwrightError,
): AsyncGenerator<Moment> {
  const { low, high } = env.actionSpace;
  if (actions.length !== recorded.steps * low.length) throw differs();
  yield { observation: start, isLast: recorded.steps === 0 };
  let hasEnded = false;
  let turnStart = performance.now();
  for (const [step, asked] of rowsOf(actions, recorded.steps).entries()) {
    if (hasEnded) throw differs();
    if (performance.now() - turnStart > LONGEST_TURN) {
      await new Promise((resolve) => setTimeout(resolve));
      turnStart = performance.now();
    }
    const { observation, ...rest } = env.step(asked);
    hasEnded = rest.terminated || rest.truncated;
    const action = asked.map((value, index) => clamp(value, low[index], high[index]));
    yield { observation, arrival: { action, ...rest }, isLast: step === recorded.steps - 1 };
  }
  const { state_hash, success } = env.summary();
  // A faulted episode stops early, and has no success whatever happened before.
  const endsAlike = recorded.fault || (hasEnded && success === recorded.success);
  if (!endsAlike || state_hash !== recorded.state_hash) throw differs();
}

export async function* playBack({ recording, members }: Selection, options: EnvOptions): AsyncGenerator<Playback> {
  const { episodes, revision } = recording.result;
  for (const { scenario, positions } of members) {
    const env = await scenario.createEnv(options);
    try {
      for (const position of positions) {
        const recorded = episodes[position];
        const actions = await recording.actionsOf(position);
        const differs = (): BenchwrightError =>
          new BenchwrightError(
            "replay-differs",
            `Episode ${recorded.episode} does not simulate as it was recorded, under revision ${revision}. "benchwright replay" shows where, unless --env-config is the cause.`,
          );
        const { observation } = env.reset({ seed: recorded.seed });
        const moments = momentsOf(env, observation, recorded, actions, differs);
        yield { env, benchmark: scenario.name, recorded, moments };
      }
    } finally {
      env.close();
    }
  }
}
