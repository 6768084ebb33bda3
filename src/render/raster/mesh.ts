import { VERTEX_WIDTH } from "./constants";

export const CLUSTER_BITS = 6;
export const CLUSTER_SIZE = 1 << CLUSTER_BITS;
export const VERTEX_BYTES = 4 * VERTEX_WIDTH;
/** Positions are stored in fours: four x, four y, four z. */
export const POSITION_GROUP_BYTES = 48;

/** Triangles that lie together and face alike, so that they can be culled together. */
@unmanaged
export class Cluster {
  /** The centre and radius of a ball around them. */
  ball: v128;
  /** A direction, and the cosine of the widest angle between it and a triangle's normal. */
  cone: v128;
  triangleCount: i32;
  positionCount: i32;
  positions: usize;
  /** Each triangle's plane, in fours: the normals' x, y and z, and their products with a corner. */
  planes: usize;
  /** Four bytes for each triangle, of which three index `positions`. */
  corners: usize;
}
export const CLUSTER_BYTES = 64;

@unmanaged
export class Mesh {
  ball: v128;
  vertices: usize;
  /** Three indices of `vertices` for each triangle, in the clusters' order. */
  triangles: usize;
  clusters: usize;
  clusterCount: i32;
  serial: i32;

  cluster(index: i32): Cluster {
    return changetype<Cluster>(this.clusters + index * CLUSTER_BYTES);
  }

  /** `corner` counts through the triangles, three for each. */
  vertex(corner: i32): usize {
    return this.vertices + load<i32>(this.triangles + 4 * corner) * VERTEX_BYTES;
  }
}
