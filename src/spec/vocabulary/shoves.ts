// The events that disturb a body: a force for a while, and a sudden change of velocity.

import type { Shape } from "../../env/clause.ts";
import type { Hook } from "../../env/hooks.ts";
import { setMotion, whyUnmoved } from "../../env/scene/motion.ts";
import { cos, sin } from "../../math/portable.ts";
import type { Rng } from "../../math/rng.ts";
import { norm, type Vec3, vec3At } from "../../math/vector.ts";
import type { Physics } from "../../physics/physics.ts";
import { type ArgumentFault, declarer, type StartStep } from "./declaration.ts";
import { drawSpan, reversedSpan, type Span, span } from "./span.ts";
import { declared, name, optional, vector } from "./value-type.ts";

/** What an event does. */
export interface Effect extends StartStep, Pick<Hook, "afterSubstep"> {
  /** Whether it goes on after the step in which it began. */
  isLasting?(): boolean;
  /** Makes the draws of `apply`, so that `shapes` shows them, and does nothing. */
  aim?(rng: Rng): void;
  shapes?(): Shape[];
  isDrawn?: boolean;
}

const body = name("frame", "The body. A site stands for the body that it is on.");
const heading = optional(span("rad", "Its direction in the world, from x towards y. By default any, drawn each time."));
const ANY_HEADING = [-Math.PI, Math.PI];
const NONE: Vec3 = [0, 0, 0];

/** The direction is drawn first, so that runs which differ only in it meet the same directions. */
function horizontal(strength: Span, heading: Span | undefined, rng: Rng): Vec3 {
  const [angle, length] = [drawSpan(heading ?? ANY_HEADING, rng), drawSpan(strength, rng)];
  return [length * cos(angle), length * sin(angle), 0];
}

function isDrawn(strength: Span | undefined, heading: Span | undefined): boolean {
  return strength !== undefined && (Array.isArray(strength) || typeof heading !== "number");
}

/** `vector` and `strength` are the two ways to give one thing, and `turning` may come with either or alone. */
function checkKeys(
  args: Record<string, unknown>,
  vector: string,
  strength: string,
  turning: string,
): ArgumentFault | undefined {
  const has = (key: string): boolean => args[key] !== undefined;
  if (has(vector) && has(strength))
    return { code: "conflicting-keys", path: [strength], message: `Give either ${vector} or ${strength}.` };
  if (has("heading") && !has(strength))
    return { code: "conflicting-keys", path: ["heading"], message: `heading goes with ${strength}.` };
  if ([vector, strength, turning].some(has)) return undefined;
  return { code: "missing-key", message: `Give ${vector}, ${strength} or ${turning}.` };
}

function arrowTo({ data }: Physics, body: number, direction: Vec3): Shape[] {
  const shapes: Shape[] = [{ kind: "body", body }];
  if (norm(direction) === 0) return shapes;
  return [...shapes, { kind: "pointer", tip: vec3At(data.xipos, body), direction }];
}

export const PUSH = declared(
  declarer<Effect>()({
    name: "push",
    desc: "Applies a force at a body's centre of mass for a while.",
    args: {
      body,
      force: optional(vector("N", "A force in the world's axes.")),
      newtons: optional(span("N", "A horizontal force, in place of `force`.", { min: 0 })),
      heading,
      torque: optional(vector("N·m", "A torque about the world's axes.")),
      seconds: span("s", "How long it lasts, rounded to whole physics steps.", { above: 0 }),
    },
    check(args, { index }) {
      const { movable, mocap, name } = index.bodies[args.body.body];
      if (!movable || mocap)
        return { code: "wrong-kind", path: ["body"], message: `"${name}" has no joint, so no force moves it.` };
      const { newtons, heading, seconds } = args;
      return checkKeys(args, "force", "newtons", "torque") ?? reversedSpan({ newtons, heading, seconds });
    },
    build({ body: frame, force = NONE, newtons, heading, torque = NONE, seconds }, { physics }) {
      // The body is remembered, since a variable may name another before this push is over.
      const [wrench, pushed, stepsLeft] = [6, 1, 1].map((length) => physics.allocateMemory(length));
      function addWrench(sign: number): void {
        const { xfrc_applied } = physics.data;
        for (let at = 0; at < 6; at++) xfrc_applied[6 * pushed[0] + at] += sign * wrench[at];
      }
      function aim(rng: Rng): void {
        wrench.set([...(newtons === undefined ? force : horizontal(newtons, heading, rng)), ...torque]);
        pushed[0] = frame.body;
      }
      return {
        aim,
        apply(rng) {
          if (stepsLeft[0] > 0) addWrench(-1);
          aim(rng);
          stepsLeft[0] = Math.max(1, Math.round(drawSpan(seconds, rng) / physics.index.timestep));
          addWrench(1);
        },
        afterSubstep() {
          if (stepsLeft[0] > 0 && --stepsLeft[0] === 0) addWrench(-1);
        },
        isLasting: () => stepsLeft[0] > 0,
        shapes: () => arrowTo(physics, pushed[0], vec3At(wrench, 0)),
        isDrawn: isDrawn(newtons, heading) || Array.isArray(seconds),
      };
    },
  }),
);

export const KICK = declared(
  declarer<Effect>()({
    name: "kick",
    desc: "Adds to the velocity of a body that has a free joint, or as far as its slides let it.",
    args: {
      body,
      velocity: optional(vector("m/s", "What is added, in the world's axes.")),
      speed: optional(span("m/s", "A horizontal speed, in place of `velocity`.", { min: 0 })),
      heading,
      spin: optional(vector("rad/s", "What is added to its rate of turn about the world's axes.")),
    },
    check(args, { index }) {
      const { body, speed, heading, spin } = args;
      const message =
        (args.velocity || speed !== undefined ? whyUnmoved(index, body.body, "velocity") : undefined) ??
        (spin && whyUnmoved(index, body.body, "spin"));
      if (message) return { code: "wrong-kind", path: ["body"], message };
      return checkKeys(args, "velocity", "speed", "spin") ?? reversedSpan({ speed, heading });
    },
    build({ body: { body }, velocity = NONE, speed, heading, spin }, { physics }) {
      const added = physics.allocateMemory(3);
      const aim = (rng: Rng): void => added.set(speed === undefined ? velocity : horizontal(speed, heading, rng));
      return {
        aim,
        apply(rng) {
          aim(rng);
          setMotion(physics, body, "velocity", vec3At(added, 0), true);
          if (spin) setMotion(physics, body, "spin", spin, true);
        },
        shapes: () => arrowTo(physics, body, vec3At(added, 0)),
        isDrawn: isDrawn(speed, heading),
      };
    },
  }),
);
