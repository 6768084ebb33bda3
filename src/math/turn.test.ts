import { expect, test } from "vitest";
import { fromRotationVector, multiply, rotate, toRotationVector } from "./quaternion.ts";
import { createRng } from "./rng.ts";
import { Turn } from "./turn.ts";
import { blankVec3, type Vec3 } from "./vector.ts";

test("a turn gives the bits of the functions on quaternions", () => {
  const rng = createRng(0);
  const vectors = Array.from({ length: 50 }, () => [0, 1, 2].map(() => rng.uniform(-3, 3)) as Vec3);
  const none: Vec3 = [0, 0, 0];
  for (const [first, second] of [[none, none], ...vectors.map((vector, at) => [vector, vectors[at + 1] ?? none])]) {
    const product = multiply(fromRotationVector(first), fromRotationVector(second));
    const turn = new Turn().setRotationVector(first);
    turn.setProduct(turn, new Turn().setRotationVector(second));
    const [rotationVector, rotated] = [blankVec3(), blankVec3()];
    turn.writeRotationVector(rotationVector);
    turn.writeRotated(second, rotated);
    expect(turn.toQuat()).toEqual(product);
    expect(rotationVector).toEqual(toRotationVector(product));
    expect(rotated).toEqual(rotate(product, second));
  }
});
