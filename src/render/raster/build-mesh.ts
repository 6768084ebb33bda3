import { add, div, mul, product, splat, sub } from "./lanes";
import { CLUSTER_BITS, CLUSTER_BYTES, CLUSTER_SIZE, Cluster, Mesh, POSITION_GROUP_BYTES, VERTEX_BYTES } from "./mesh";
import { nextSerial } from "./serial";
import { faceNormal, orderTriangles } from "./triangle-order";

const PLANES_BYTES = 16 * CLUSTER_SIZE;
const CORNERS_BYTES = 4 * CLUSTER_SIZE;

/** The distinct positions and the normals of the cluster that is being built. */
const distinct = memory.data(16 * 3 * CLUSTER_SIZE, 16);
const normals = memory.data(16 * CLUSTER_SIZE, 16);

function ballAround(mesh: Mesh, firstTriangle: i32, count: i32): v128 {
  const end = 3 * (firstTriangle + count);
  let low = splat(Infinity);
  let high = splat(-Infinity);
  for (let corner = 3 * firstTriangle; corner < end; corner++) {
    low = f32x4.pmin(low, v128.load(mesh.vertex(corner)));
    high = f32x4.pmax(high, v128.load(mesh.vertex(corner)));
  }
  const centre = mul(add(low, high), splat(0.5));
  let square: f32 = 0;
  for (let corner = 3 * firstTriangle; corner < end; corner++) {
    const offset = sub(v128.load(mesh.vertex(corner)), centre);
    square = max(square, product(offset, offset));
  }
  // A little more, to cover the rounding of the tests that use it.
  return f32x4.replace_lane(centre, 3, 1.01 * sqrt(square));
}

function coneAround(count: i32): v128 {
  let sum = splat(0);
  for (let n = 0; n < count; n++) sum = add(sum, v128.load(normals + 16 * n));
  const axis = div(sum, splat(max<f32>(sqrt(product(sum, sum)), 1e-6)));
  let cosine: f32 = 1;
  for (let n = 0; n < count; n++) {
    const normal = v128.load(normals + 16 * n);
    if (v128.any_true(normal)) cosine = min(cosine, product(axis, normal));
  }
  return f32x4.replace_lane(axis, 3, cosine - 0.001);
}

/** Writes x, y and z as item `index` of a table that keeps them in fours. */
function storeInFours(table: usize, groupBytes: i32, index: i32, value: v128): usize {
  const address = table + (index >> 2) * groupBytes + 4 * (index & 3);
  store<f32>(address, f32x4.extract_lane(value, 0));
  store<f32>(address, f32x4.extract_lane(value, 1), 16);
  store<f32>(address, f32x4.extract_lane(value, 2), 32);
  return address;
}

function buildCluster(mesh: Mesh, cluster: Cluster, firstTriangle: i32, count: i32): void {
  const corners = memory.data(CORNERS_BYTES);
  let positionCount = 0;
  for (let n = 0; n < count; n++) {
    for (let corner = 0; corner < 3; corner++) {
      const position = f32x4.replace_lane(v128.load(mesh.vertex(3 * (firstTriangle + n) + corner)), 3, 0);
      let index = positionCount - 1;
      while (index >= 0 && v128.any_true(v128.xor(v128.load(distinct + 16 * index), position))) index--;
      if (index < 0) index = positionCount++;
      v128.store(distinct + 16 * index, position);
      store<u8>(corners + 4 * n + corner, index);
    }
  }

  const groups = (positionCount + 3) >> 2;
  cluster.triangleCount = count;
  cluster.positionCount = positionCount;
  cluster.planes = heap.alloc(PLANES_BYTES + CORNERS_BYTES + groups * POSITION_GROUP_BYTES);
  cluster.corners = cluster.planes + PLANES_BYTES;
  cluster.positions = cluster.corners + CORNERS_BYTES;
  memory.fill(cluster.planes, 0, PLANES_BYTES);
  memory.copy(cluster.corners, corners, CORNERS_BYTES);
  for (let n = 0; n < 4 * groups; n++)
    storeInFours(cluster.positions, POSITION_GROUP_BYTES, n, v128.load(distinct + 16 * min(n, positionCount - 1)));
  for (let n = 0; n < count; n++) {
    const normal = faceNormal(mesh, firstTriangle + n);
    v128.store(normals + 16 * n, normal);
    const offset = product(normal, v128.load(mesh.vertex(3 * (firstTriangle + n))));
    store<f32>(storeInFours(cluster.planes, 64, n, normal), offset, 48);
  }
  cluster.ball = ballAround(mesh, firstTriangle, count);
  cluster.cone = coneAround(count);
}

/** Puts the vertices in the order of their first use, so that neighbours share lines of the processor's cache. */
function orderVertices(mesh: Mesh, vertexCount: i32, triangleCount: i32): void {
  const ordered = heap.alloc(vertexCount * VERTEX_BYTES);
  const places = heap.alloc(4 * vertexCount);
  memory.fill(places, 255, 4 * vertexCount);
  for (let corner = 0, count = 0; corner < 3 * triangleCount; corner++) {
    const place = places + 4 * load<i32>(mesh.triangles + 4 * corner);
    if (load<i32>(place) < 0) {
      v128.store(ordered + count * VERTEX_BYTES, v128.load(mesh.vertex(corner)));
      v128.store(ordered + count * VERTEX_BYTES, v128.load(mesh.vertex(corner), 16), 16);
      store<i32>(place, count++);
    }
    store<i32>(mesh.triangles + 4 * corner, load<i32>(place));
  }
  heap.free(places);
  heap.free(mesh.vertices);
  mesh.vertices = ordered;
}

/** The mesh takes over both blocks of memory. */
export function createMesh(vertices: usize, vertexCount: i32, triangles: usize, triangleCount: i32): Mesh {
  const mesh = new Mesh();
  mesh.serial = nextSerial();
  mesh.vertices = vertices;
  mesh.triangles = triangles;
  mesh.ball = ballAround(mesh, 0, triangleCount);
  orderTriangles(mesh, triangleCount);
  orderVertices(mesh, vertexCount, triangleCount);
  mesh.clusterCount = (triangleCount + CLUSTER_SIZE - 1) >> CLUSTER_BITS;
  mesh.clusters = heap.alloc(mesh.clusterCount * CLUSTER_BYTES);
  for (let n = 0; n < mesh.clusterCount; n++)
    buildCluster(mesh, mesh.cluster(n), n * CLUSTER_SIZE, min(CLUSTER_SIZE, triangleCount - n * CLUSTER_SIZE));
  return mesh;
}

export function freeMesh(mesh: Mesh): void {
  for (let n = 0; n < mesh.clusterCount; n++) heap.free(mesh.cluster(n).planes);
  heap.free(mesh.clusters);
  heap.free(mesh.triangles);
  heap.free(mesh.vertices);
  heap.free(changetype<usize>(mesh));
}
