import type { Shape, Term } from "../../../env/clause.ts";
import { angularVelocity, type Frame, heightAboveGround, inAxesOf, linearVelocity } from "../../../env/scene/frame.ts";
import { exp, square } from "../../../math/portable.ts";
import { fromAxisAngle, rotate, yawOf } from "../../../math/quaternion.ts";
import { add, norm, type Vec3 } from "../../../math/vector.ts";
import type { Physics } from "../../../physics/physics.ts";
import { robot, weight } from "../arguments.ts";
import { type Bound, declareTerm } from "../declaration.ts";
import { number, withDefault } from "../value-type.ts";

const command = {
  vx: withDefault(0, number("m/s", "The forward speed to keep, in the base's frame.")),
  vy: withDefault(0, number("m/s", "The leftward speed to keep.")),
  wz: withDefault(0, number("rad/s", "The rate of turn to keep.")),
};

function ownVelocity(physics: Physics, base: Frame): Vec3 {
  return inAxesOf(physics, base, linearVelocity(physics, base));
}

function ownSpin(physics: Physics, base: Frame): Vec3 {
  return inAxesOf(physics, base, angularVelocity(physics, base));
}

function commandError(physics: Physics, base: Frame, { vx, vy, wz }: Bound<typeof command>): Vec3 {
  const [x, y] = ownVelocity(physics, base);
  return [x - vx, y - vy, ownSpin(physics, base)[2] - wz];
}

function planarSquare([x, y]: Vec3): number {
  return x * x + y * y;
}

function onBase(base: Frame, value: () => number): Term {
  return { value, shapes: () => [{ kind: "body", body: base.body }] };
}

/** Metres. */
const TURN_RADIUS = 0.25;

/** The way that the command would cover in a second, and the turn that it would make. */
function commanded(physics: Physics, args: Bound<typeof command> & { robot: Frame }, value: () => number): Term {
  const { robot, vx, vy, wz } = args;
  function shapes(): Shape[] {
    const from = robot.position(physics);
    const heading = yawOf(robot.quat(physics));
    const towards = (turn: number, offset: Vec3): Vec3 =>
      add(from, rotate(fromAxisAngle([0, 0, 1], heading + turn), offset));
    const arc = [0, 1, 2, 3, 4].map((quarter) => towards((wz * quarter) / 4, [TURN_RADIUS, 0, 0]));
    const turn = arc.slice(1).map((to, at): Shape => ({ kind: at === 3 ? "arrow" : "segment", from: arc[at], to }));
    const way: Shape = { kind: "arrow", from, to: towards(0, [vx, vy, 0]) };
    return [{ kind: "body", body: robot.body }, ...(vx === 0 && vy === 0 ? [] : [way]), ...(wz === 0 ? [] : turn)];
  }
  return { value, shapes };
}

export const baseVelocity = declareTerm({
  name: "base_velocity",
  desc: "−weight × the length of the base's error in (vx, vy, wz).",
  args: { ...command, weight, robot },
  signs: ({ weight }) => [-weight],
  build: (args, { physics }) =>
    commanded(physics, args, () => -args.weight * norm(commandError(physics, args.robot, args))),
});

export const baseVelocityTracking = declareTerm({
  name: "base_velocity_tracking",
  desc: "lin_weight × exp(−planar speed error² / σ) + ang_weight × exp(−turn error² / σ).",
  args: {
    ...command,
    lin_weight: withDefault(1, number("", "Multiplies the part for speed.")),
    ang_weight: withDefault(0.5, number("", "Multiplies the part for turning.")),
    tracking_sigma: withDefault(0.25, number("", "σ, which is not squared.", { above: 0 })),
    robot,
  },
  signs: ({ lin_weight, ang_weight }) => [lin_weight, ang_weight],
  build: (args, { physics }) =>
    commanded(physics, args, () => {
      const error = commandError(physics, args.robot, args);
      return (
        args.lin_weight * exp(-planarSquare(error) / args.tracking_sigma) +
        args.ang_weight * exp(-square(error[2]) / args.tracking_sigma)
      );
    }),
});

export const baseHeight = declareTerm({
  name: "base_height",
  desc: "−weight × (the base's height above the ground under it − target)².",
  args: { target: number("m", "A height above the fixed geom straight below the base."), weight, robot },
  signs: ({ weight }) => [-weight],
  build: ({ target, weight, robot }, { physics }) =>
    onBase(robot, () => -weight * square(heightAboveGround(physics, robot) - target)),
});

export const baseOrientation = declareTerm({
  name: "base_orientation",
  desc: "−weight × (gx² + gy²), for the direction of gravity g in the base's frame.",
  args: { weight, robot },
  signs: ({ weight }) => [-weight],
  build: ({ weight, robot }, { physics }) =>
    onBase(robot, () => -weight * planarSquare(inAxesOf(physics, robot, [0, 0, -1]))),
});

export const baseLinVelZ = declareTerm({
  name: "base_lin_vel_z",
  desc: "−weight × the square of the base's speed along its own z axis.",
  args: { weight, robot },
  signs: ({ weight }) => [-weight],
  build: ({ weight, robot }, { physics }) => onBase(robot, () => -weight * square(ownVelocity(physics, robot)[2])),
});

export const baseAngVelXy = declareTerm({
  name: "base_ang_vel_xy",
  desc: "−weight × (ωx² + ωy²), for the base's rates of roll and pitch.",
  args: { weight, robot },
  signs: ({ weight }) => [-weight],
  build: ({ weight, robot }, { physics }) => onBase(robot, () => -weight * planarSquare(ownSpin(physics, robot))),
});
