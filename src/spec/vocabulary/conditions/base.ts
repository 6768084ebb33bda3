import { heightAboveGround, tiltOf } from "../../../env/scene/frame.ts";
import { cos, sin } from "../../../math/portable.ts";
import { yawOf } from "../../../math/quaternion.ts";
import { robot, tiltTolerance } from "../arguments.ts";
import { declareCondition, strictly } from "../declaration.ts";
import { number } from "../value-type.ts";
import { tiltCone } from "./attitude.ts";
import { beyondPlane } from "./position.ts";

const coordinate = number("m", "A coordinate in the world, not a distance from the start.");

export const baseTipped = declareCondition({
  name: "base_tipped",
  desc: "The base is tilted from the vertical by more than `tol`.",
  unit: "",
  args: { tol: tiltTolerance, robot },
  build: ({ tol, robot }, { physics }) =>
    strictly(
      () => tiltOf(physics, robot) - tol,
      () => tiltCone(physics, robot, tol),
    ),
});

export const baseBelowZ = declareCondition({
  name: "base_below_z",
  desc: "The base is less than `z` above the ground under it.",
  unit: "m",
  args: { z: number("m", "A height above the fixed geom straight below the base."), robot },
  build: ({ z, robot }, { physics }) =>
    strictly(
      () => z - heightAboveGround(physics, robot),
      () => {
        const at = robot.position(physics);
        return [{ kind: "plane", center: [at[0], at[1], physics.groundHeight(at) + z], normal: [0, 0, -1] }];
      },
    ),
});

export const baseBeyondX = declareCondition({
  name: "base_beyond_x",
  desc: "The base's x is greater than `x`. For the other way, put it in `not`.",
  unit: "m",
  args: { x: coordinate, robot },
  build: ({ x, robot }, { physics }) => beyondPlane(physics, robot, 0, 1, x),
});

export const baseBeyondY = declareCondition({
  name: "base_beyond_y",
  desc: "The base's y is greater than `y`. For the other way, put it in `not`.",
  unit: "m",
  args: { y: coordinate, robot },
  build: ({ y, robot }, { physics }) => beyondPlane(physics, robot, 1, 1, y),
});

export const baseYawBeyond = declareCondition({
  name: "base_yaw_beyond",
  desc: "The base's heading, from −π to π, is greater than `yaw`.",
  unit: "rad",
  args: { yaw: number("rad", "A heading about the world's z axis.", { above: -Math.PI, below: Math.PI }), robot },
  build({ yaw, robot }, { physics }) {
    const halfAngle = (Math.PI - yaw) / 2;
    const middle = yaw + halfAngle;
    return strictly(
      () => yawOf(robot.quat(physics)) - yaw,
      () => [{ kind: "cone", apex: robot.position(physics), axis: [cos(middle), sin(middle), 0], halfAngle }],
    );
  },
});
