import type { Shape } from "../../../env/clause.ts";
import type { Frame } from "../../../env/scene/frame.ts";
import { subtract } from "../../../math/vector.ts";
import type { Physics } from "../../../physics/physics.ts";
import { body, container, containerBox, particles } from "../arguments.ts";
import { type Bound, declareCondition, inclusively, strictly } from "../declaration.ts";
import { names, number, withDefault } from "../value-type.ts";

type Box = Bound<typeof containerBox>;

/** Metres from the nearest wall of the container's box; negative outside. */
export function depthInside(physics: Physics, body: Frame, container: Frame, { xy_tol, z_tol }: Box): number {
  const [x, y, z] = subtract(body.position(physics), container.position(physics));
  return Math.min(xy_tol - Math.abs(x), xy_tol - Math.abs(y), z_tol - Math.abs(z));
}

export function boxAround(physics: Physics, container: Frame, { xy_tol, z_tol }: Box): Shape {
  return { kind: "box", center: container.position(physics), halfSize: [xy_tol, xy_tol, z_tol] };
}

/** The value that decides whether at least `count` of them are positive. */
function largest(count: number, values: number[]): number {
  return values.sort((a, b) => b - a)[count - 1];
}

export const bodyInside = declareCondition({
  name: "body_inside",
  desc: "The body's origin is within a box around the container, bounds included.",
  unit: "m",
  args: { body, container, ...containerBox },
  build: (args, { physics }) =>
    inclusively(
      () => depthInside(physics, args.body, args.container, args),
      () => [boxAround(physics, args.container, args)],
    ),
});

export const particlesInside = declareCondition({
  name: "particles_inside",
  desc: "At least a share of the particles is within a box around the container.",
  unit: "m",
  args: {
    particles,
    container,
    min_fraction: withDefault(1, number("", "The share that must be inside.", { above: 0, max: 1 })),
    ...containerBox,
  },
  build(args, { physics }) {
    // Compared as a share: 0.28 × 25 rounds to just over 7.
    const needed = 1 + args.particles.findIndex((_, place, all) => (place + 1) / all.length >= args.min_fraction);
    const depth = (particle: Frame): number => depthInside(physics, particle, args.container, args);
    return inclusively(
      () => largest(needed, args.particles.map(depth)),
      () => [boxAround(physics, args.container, args)],
    );
  },
});

export const particlesSpilled = declareCondition({
  name: "particles_spilled",
  desc: "More than `max_spilled` particles are outside the box of every container.",
  unit: "m",
  args: {
    particles,
    containers: names("frame", "The bodies or sites at the centres of the boxes."),
    max_spilled: withDefault(0, number("", "How many may be outside.", { min: 0, integer: true })),
    ...containerBox,
  },
  check: ({ particles, max_spilled }) =>
    max_spilled < particles.length
      ? undefined
      : {
          code: "out-of-range",
          path: ["max_spilled"],
          message: `Of ${particles.length} particles, more than ${max_spilled} can never spill.`,
        },
  build(args, { physics }) {
    const outside = (particle: Frame): number =>
      -Math.max(...args.containers.map((container) => depthInside(physics, particle, container, args)));
    return strictly(
      () => largest(args.max_spilled + 1, args.particles.map(outside)),
      () => args.containers.map((container) => boxAround(physics, container, args)),
    );
  },
});
