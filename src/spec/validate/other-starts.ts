import { BenchwrightError } from "../../core/error.ts";
import type { World } from "../../robots/world.ts";
import type { Parameters } from "../bind/context.ts";
import { candidatesOf } from "../bind/parameter.ts";
import { bindSpec, type WrittenSpec } from "../written-spec.ts";
import { narrowParameters } from "./narrow-parameters.ts";

/** Each is made while the author types. */
const MOST_STARTS = 64;

/**
 * A scene notes that it is revised when an env or a start meets the fault, and a parameter may pick the keyframe, body,
 * joint or action that does. So this makes a start with each other name that a task could choose.
 */
export function tryOtherStarts(world: World, spec: WrittenSpec, parameters: Parameters): void {
  const { physics, robots } = world;
  const written = JSON.stringify([spec.value.init_state, spec.value.action]);
  const choices = Object.entries(parameters.fields)
    .filter(([name]) => written.includes(JSON.stringify(`$${name}`)))
    .flatMap(([name, field]) =>
      candidatesOf(field)
        .slice(1)
        .flatMap((value) => (typeof value === "string" ? { name, value } : [])),
    );
  for (const { name, value } of choices.slice(0, MOST_STARTS)) {
    if (physics.notes.isRevised) return;
    const narrowed = narrowParameters(parameters, name, value);
    const { createEnv } = bindSpec(spec, narrowed, { index: physics.index, robots }, () => {});
    try {
      createEnv?.(world).reset({ seed: 0 });
    } catch (error) {
      // The run that makes this choice reports it.
      if (!(error instanceof BenchwrightError)) throw error;
    }
  }
}
