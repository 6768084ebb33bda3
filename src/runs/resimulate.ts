import type { Action, SimulatedEnv, StepResult } from "../env/env.ts";

/**
 * Applies logged actions to an env that was just reset, until they run out or the episode ends, and says whether it
 * ended. It reads no observation, so a costly term is computed only where `afterStep` reads it.
 */
export function resimulate<Logged extends Action>(
  env: SimulatedEnv,
  actions: readonly Logged[],
  afterStep?: (result: StepResult, action: Logged) => void,
  onJudged?: () => void,
): boolean {
  for (const action of actions) {
    const result = env.step(action, onJudged);
    afterStep?.(result, action);
    if (result.terminated || result.truncated) return true;
  }
  return false;
}
