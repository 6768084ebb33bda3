import type { Space } from "../core/space.ts";
import type { Action, Observation } from "./env.ts";

export interface PolicyContext {
  /** The episode's index in its run, from 0. */
  readonly episode: number;
  /** Control steps taken so far. */
  readonly step: number;
  readonly instruction: string;
  readonly actionSpace: Space;
  /** Uniform in [0, 1). It depends on the episode's index, never on its seed. */
  random(): number;
}

/** One action, or a chunk that is played to its end before the next query. */
export type PolicyOutput = Action | readonly Action[];

export interface Policy {
  reset?(context: PolicyContext): void | Promise<void>;
  act(observation: Observation, context: PolicyContext): PolicyOutput | Promise<PolicyOutput>;
  close?(): void | Promise<void>;
}
