import type { SimulatedEnv } from "../../../env/env.ts";
import type { TaskName } from "../names.ts";
import { largestGap, recordingOf } from "./recordings.ts";

export const OBSERVATION_BOUND = 1e-6;
export const REWARD_BOUND = 1e-4;

/**
 * Tasks whose scene comes out of the hand's settling differently on our engine than on the recordings', with a bound
 * on what is captured then in the recorded layouts: the first observation, and the goal. old-engine.shared.test.ts
 * shows the cause.
 */
export const SETTLED_DIFFERENTLY: Partial<Record<TaskName, number>> = {
  "coffee-pull": 2e-4,
  "coffee-push": 2e-4,
  disassemble: 1e-3,
  hammer: 1e-4,
  "handle-pull": 2e-5,
  "pick-place": 1e-4,
  "pick-place-wall": 1e-4,
  push: 1e-4,
  "push-wall": 1e-4,
  reach: 1e-4,
  "reach-wall": 1e-4,
  "stick-pull": 3e-5,
  "stick-push": 3e-5,
};

/** A layout of disassemble, and entries 4 to 10 of the Python package's first observation on two versions of MuJoCo. */
export const KNOCKED_RING = {
  rand_vec: [0.0985, 0.639, 0.025, -0.0993, 0.652, 0.17],
  pose: {
    "3.12.0": [0.2214135, 0.5966648, 0.0249455, 0.8141422, 0.000161, 0.0001354, 0.5806655],
    "4.1.0": [0.2165458, 0.5845465, 0.0249455, 0.8422806, 0.0001676, 0.0001272, 0.5390392],
  },
};

/** The largest gaps over a task's recordings, with each recorded state put through `scoreState`. */
export function agreementOf(task: TaskName, env: SimulatedEnv) {
  const gaps = { steps: 0, wrongSuccesses: 0, observed: 0, captured: 0, reward: 0 };
  const widen = (key: keyof typeof gaps, ours: ArrayLike<number>, theirs: ArrayLike<number>) => {
    gaps[key] = Math.max(gaps[key], largestGap(ours, theirs));
  };
  for (const { rand_vec, initial_obs, steps } of recordingOf(task).episodes) {
    widen("captured", env.reset({ options: { rand_vec } }).observation.state, initial_obs);
    for (const [index, { action, qpos, qvel, mocap_pos, obs, reward, success }] of steps.entries()) {
      const ours = env.scoreState({ qpos, qvel, mocap_pos, ctrl: [action[3], -action[3]] }, action);
      // The first step's observation still holds the reset's, and the goal is from the reset too.
      const fresh = index === 0 ? 18 : 36;
      widen("observed", ours.observation.state.slice(0, fresh), obs.slice(0, fresh));
      widen("captured", ours.observation.state.slice(fresh), obs.slice(fresh));
      widen("reward", [ours.reward], [reward]);
      gaps.wrongSuccesses += Number(ours.info.success !== Boolean(success));
      gaps.steps++;
    }
  }
  return gaps;
}
