import type { Finding } from "../core/diagnostic.ts";
import type { Clause, Draw } from "../env/clause.ts";
import type { Observation, ResetResult, SimulatedEnv } from "../env/env.ts";
import { MODEL_REALS } from "../physics/physics.ts";
import { findingAt, share } from "./finding.ts";

/** Is shown each sampled start in turn, and then says what it found. It leaves the env as it is. */
export interface StartCheck {
  look(start: ResetResult, seed: number): void;
  findings(starts: number): Finding[];
}

/** Gathers what an adapter's env says of its own starts. */
export function adapterCheck(env: SimulatedEnv): StartCheck {
  const found = new Map<string, { first: Finding; seeds: Set<number> }>();
  return {
    look(_, seed) {
      for (const finding of env.checkStart?.() ?? []) {
        const key = JSON.stringify([finding.code, finding.path]);
        const entry = found.get(key) ?? { first: finding, seeds: new Set() };
        found.set(key, entry);
        entry.seeds.add(seed);
      }
    },
    findings: (starts) =>
      [...found.values()].map(({ first, seeds }) => ({
        ...first,
        message: `${first.message} (on ${share(seeds.size, starts)} sampled starts)`,
      })),
  };
}

/** All that a start can differ in. A placed fixed body, a mass or a friction is in the model, not in the state. */
function contentsOf({ physics }: SimulatedEnv, observation: Observation): Float64Array[] {
  return [physics.save(), ...MODEL_REALS.map((name) => physics.model[name].slice()), ...Object.values(observation)];
}

export function variationCheck(env: SimulatedEnv): StartCheck {
  let first: Float64Array[] | undefined;
  let varies = env.clauses.some((clause) => clause.kind === "term" && clause.happening?.isDrawn);
  /** Each draw that has left the same values in all starts so far, with those values. */
  const constant = new Map<Clause & Draw, string | undefined>();
  for (const clause of env.clauses) if (clause.kind === "range" && clause.drawn) constant.set(clause, undefined);
  return {
    look({ observation }) {
      for (const [clause, before] of constant) {
        const now = String(clause.drawn?.());
        if ((before ?? now) === now) constant.set(clause, now);
        else constant.delete(clause);
      }
      if (varies) return;
      const contents = contentsOf(env, observation);
      first ??= contents;
      varies = first.some((values, part) => values.some((value, at) => value !== contents[part][at]));
    },
    findings(starts) {
      if (varies) {
        const message = `What this draws is the same in all ${starts} sampled starts. See that no later step, such as a keyframe, undoes it.`;
        return [...constant.keys()].map(({ path }) => findingAt(path, "warning", "no-variation", message));
      }
      const advice = env.clauses.some(({ role }) => role === "start")
        ? "Widen a range in init_state, and see that no later step undoes the draw."
        : "Add a randomize step to init_state.";
      const message = `All ${starts} sampled starts are the same, so any number of episodes is one sample and the intervals of a result mean nothing. ${advice}`;
      return [findingAt(["init_state"], "warning", "no-variation", message)];
    },
  };
}
