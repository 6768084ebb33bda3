// What happens within an episode from outside the policy.

import { type ArgumentFault, type Bound, type Call, declarer } from "./declaration.ts";
import { DISTRIBUTIONS } from "./randomize.ts";
import { SET } from "./set.ts";
import { type Effect, KICK, PUSH } from "./shoves.ts";
import { reversedSpan, span } from "./span.ts";
import { condition, declared, optional, variant } from "./value-type.ts";

const EFFECTS = {
  push: optional(PUSH),
  kick: optional(KICK),
  set: optional(SET),
  randomize: optional(variant(DISTRIBUTIONS, "Draws one thing anew, as in `init_state`.")),
};

const FIELDS = {
  at: optional(span("s", "When it happens or, with `every`, when it first does.", { min: 0 })),
  every: optional(span("s", "The time from one to the next, and before the first.", { above: 0 })),
  when: optional(condition("It happens each time that this comes to hold.")),
  ...EFFECTS,
};

export type EventPlan = Pick<Bound<typeof FIELDS>, "at" | "every" | "when"> & { effect: Call<Effect> };

function check({ at, every, when, randomize }: Bound<typeof FIELDS>): ArgumentFault | undefined {
  const isTimed = at !== undefined || every !== undefined;
  if (!isTimed && !when) return { code: "missing-key", message: "Say when it happens: at, every or when." };
  if (isTimed && when)
    return {
      code: "conflicting-keys",
      path: ["when"],
      message: "An event goes by the clock or by a condition, not both.",
    };
  if (randomize?.args.min_separation !== undefined)
    return {
      code: "conflicting-keys",
      path: ["randomize", "min_separation"],
      message: "Only a start keeps separations.",
    };
  return reversedSpan({ at, every });
}

export const EVENT = declared(
  declarer<EventPlan>()({
    name: "event",
    desc: "Something that happens between the policy's answer and the physics of a step.",
    args: FIELDS,
    check,
    build: ({ at, every, when, push, kick, set, randomize }) => ({
      at,
      every,
      when,
      effect: (push ?? kick ?? set ?? randomize) as Call<Effect>,
    }),
  }),
  Object.keys(EFFECTS),
);
