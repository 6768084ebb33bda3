import { Matrix4, Quaternion, Vector3 } from "three";
import { POSE_WIDTH } from "../../../physics/visuals/visuals.ts";

export const UP = new Vector3(0, 0, 1);

export function readPose(poses: Float32Array, row: number, out: Matrix4): Matrix4 {
  const [x, y, z, xx, xy, xz, yx, yy, yz, zx, zy, zz] = poses.subarray(row * POSE_WIDTH, (row + 1) * POSE_WIDTH);
  return out.set(xx, xy, xz, x, yx, yy, yz, y, zx, zy, zz, z, 0, 0, 0, 1);
}

export function positionAt(poses: Float32Array, row: number): Vector3 {
  return new Vector3().fromArray(poses, row * POSE_WIDTH);
}

/** The turn that takes z to `direction`. */
export function facing(direction: Vector3): Quaternion {
  return new Quaternion().setFromUnitVectors(UP, direction.clone().normalize());
}

/** Stretches a shape that spans −1 to 1 on each axis into a rod between two points. */
export function rodMatrix(from: Vector3, to: Vector3, radius: number): Matrix4 {
  const along = to.clone().sub(from);
  return new Matrix4().compose(
    from.clone().lerp(to, 0.5),
    facing(along),
    new Vector3(radius, radius, along.length() / 2),
  );
}
