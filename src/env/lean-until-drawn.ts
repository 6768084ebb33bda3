import type { Env, SimulatedEnv } from "./env.ts";

/** The members of an env that depend on its episode. */
export type EpisodeCalls = Pick<Env, "instruction" | "reset" | "step" | "scoreState" | "render" | "close">;

/**
 * The engine moves a scene's visual geoms at every step, which takes up to a tenth of it. So `lean` plays, without
 * them, until a picture is wanted. Then `drawable` plays the same episode up to there, and takes over for good.
 * It does so too for any call that is not logged here: one with a state or options, or one that fails.
 */
export function leanUntilDrawn(lean: SimulatedEnv, drawable: SimulatedEnv): EpisodeCalls {
  const width = lean.actionSpace.low.length;
  let isLean = true;
  let episode: { seed: bigint; steps: number } | undefined;
  /** The episode's, one after another. Each episode overwrites the last one's. */
  const actions: number[] = [];

  function takeOver(): SimulatedEnv {
    if (!isLean) return drawable;
    isLean = false;
    lean.close();
    if (episode) {
      const { seed, steps } = episode;
      drawable.reset({ seed });
      for (let step = 0; step < steps; step++) drawable.step(actions.slice(step * width, (step + 1) * width));
    }
    return drawable;
  }

  return {
    get instruction() {
      return (isLean ? lean : drawable).instruction;
    },
    reset(given) {
      if (!isLean || given?.options) return takeOver().reset(given);
      try {
        const result = lean.reset(given);
        episode = { seed: BigInt(given?.seed ?? (episode ? episode.seed + 1n : 0n)), steps: 0 };
        return result;
      } catch {
        return takeOver().reset(given);
      }
    },
    step(action) {
      if (!isLean || !episode) return takeOver().step(action);
      try {
        const result = lean.step(action);
        const start = width * episode.steps++;
        for (let at = 0; at < width; at++) actions[start + at] = action[at];
        return result;
      } catch {
        return takeOver().step(action);
      }
    },
    scoreState: (state, action) => takeOver().scoreState(state, action),
    render: (request) => takeOver().render(request),
    close() {
      episode = undefined;
      takeOver().close();
    },
  };
}
