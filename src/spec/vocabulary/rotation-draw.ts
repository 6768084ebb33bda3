import { editPose, poseOf } from "../../env/scene/placement.ts";
import { sin, square } from "../../math/portable.ts";
import { fromAxisAngle, multiply, type Quat, quatAt, rotate, uniformRotation } from "../../math/quaternion.ts";
import type { Rng } from "../../math/rng.ts";
import { declarer, type StartStep } from "./declaration.ts";
import { faultOfTarget, turnBall } from "./quantities.ts";
import { name, number, optional, withDefault } from "./value-type.ts";

/** Uniform among the turns of at most `most` rad, whose angles have a density in proportion to sin²(θ / 2). */
function turnWithin(rng: Rng, most: number): Quat {
  const axis = rotate(uniformRotation(rng), [0, 0, 1]);
  for (;;) {
    const angle = rng.uniform(0, most);
    if (rng.random() * square(sin(most / 2)) <= square(sin(angle / 2))) return fromAxisAngle(axis, angle);
  }
}

export const ROTATION_DRAW = declarer<StartStep>()({
  name: "rotation",
  desc: "Draws an orientation, each as likely as any other.",
  args: {
    body: optional(name("body", "Turns this body from the orientation that it has.")),
    ball: optional(name("ball", "Turns this ball joint from its rest, within its limit.")),
    max_angle: withDefault(Math.PI, number("rad", "The largest turn. π allows all.", { above: 0, max: 3.15 })),
  },
  check({ body, ball }, scene) {
    if ((body === undefined) !== (ball === undefined)) return faultOfTarget({ body }, scene);
    return {
      code: body === undefined ? "missing-key" : "conflicting-keys",
      message: "Name exactly one of body, ball.",
    };
  },
  build({ body, ball, max_angle }, { physics }) {
    const most = Math.min(max_angle, Math.PI);
    if (body === undefined) {
      const { qposAddress, range } = physics.index.joints[ball as number];
      return {
        apply: (rng) => turnBall(physics, ball as number, turnWithin(rng, Math.min(most, range?.[1] ?? most))),
        draw: { shapes: () => [], drawn: () => [...physics.data.qpos.subarray(qposAddress, qposAddress + 4)] },
      };
    }
    return {
      apply: (rng) => editPose(physics, body, ({ quat }) => quat.set(multiply(turnWithin(rng, most), quatAt(quat, 0)))),
      draw: { shapes: () => [{ kind: "body", body }], drawn: () => [...poseOf(physics, body).quat] },
    };
  },
});
