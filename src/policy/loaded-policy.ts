import type { Env } from "../env/env.ts";
import type { Policy } from "../env/policy.ts";

/** All that a policy may know of its benchmark beforehand. A remote session can give as much. */
export type PolicySpaces = Pick<Env, "observationSpaces" | "actionSpace">;

/** Takes a line that a script printed. */
export type PolicyLog = (line: string) => void;

export interface LoadedPolicy extends Policy {
  /** In practice its generator follows the seed, not the index, so that one seed gives one episode. For built-ins only. */
  readonly followsSeed?: boolean;
}
