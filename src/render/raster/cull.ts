// Tests that reject a whole mesh or cluster. Each rejects only what would have changed no sample.
import { Transform } from "./draws";
import { dot, first, fourth, mul, mulAdd, product, second, splat, sub, third } from "./lanes";
import { Cluster } from "./mesh";
import { Window } from "./samples";

/** Off, everything is drawn in full. Tests compare the two. */
export let takesShortcuts = true;

export function setShortcuts(areTaken: bool): void {
  takesShortcuts = areTaken;
}

/** The four planes through the edges of a window, in a mesh's coordinates, with a plane in each lane. */
@unmanaged
export class Frustum {
  x: v128;
  y: v128;
  z: v128;
  offset: v128;
  length: v128;

  fit(transform: Transform, window: Window): void {
    // A pixel of margin covers rounding.
    const edges = f32x4.convert_i32x4_s(i32x4(window.left - 1, window.bottom - 1, window.right + 2, window.top + 2));
    this.x = inwards(transform.x, edges);
    this.y = inwards(transform.y, edges);
    this.z = inwards(transform.z, edges);
    this.offset = inwards(transform.origin, edges);
    this.length = f32x4.sqrt(dot(this.x, this.y, this.z, this.x, this.y, this.z));
  }

  misses(ball: v128): bool {
    const partial = mulAdd(this.length, fourth(ball), this.offset);
    const reach = mulAdd(this.x, first(ball), mulAdd(this.y, second(ball), mulAdd(this.z, third(ball), partial)));
    return v128.any_true(f32x4.lt(reach, splat(0)));
  }
}

function inwards(column: v128, edges: v128): v128 {
  return mul(sub(v128.shuffle<i64>(column, column, 0, 2), mul(edges, fourth(column))), f32x4(1, 1, -1, -1));
}

/** Whether all of the cluster's triangles turn their backs on `eye`, which is homogeneous. */
export function facesAway(cluster: Cluster, eye: v128): bool {
  const cosine = f32x4.extract_lane(cluster.cone, 3);
  if (cosine <= 0) return false;
  const toEye = sub(eye, mul(cluster.ball, fourth(eye)));
  const along = product(cluster.cone, toEye);
  if (along >= 0) return false;
  const aside = sqrt(max<f32>(0, product(toEye, toEye) - along * along) * (1 - cosine * cosine));
  return along * cosine + aside + abs(f32x4.extract_lane(eye, 3)) * f32x4.extract_lane(cluster.ball, 3) < 0;
}
