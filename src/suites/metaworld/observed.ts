// The ways in which tasks observe an object.
import type { Quat } from "../../math/quaternion.ts";
import { add, type Vec3 } from "../../math/vector.ts";
import type { Observed } from "./task.ts";

const MATRICES = { bodies: "xmat", sites: "site_xmat", geoms: "geom_xmat" } as const;

/** A rotation matrix as (x, y, z, w), signed so that the largest part is positive. */
function scalarLast(matrices: Float64Array, id: number): Quat {
  const at = (row: number, column: number): number => matrices[9 * id + 3 * row + column];
  const trace = at(0, 0) + at(1, 1) + at(2, 2);
  const [xy, xz, yz] = [at(0, 1) + at(1, 0), at(0, 2) + at(2, 0), at(1, 2) + at(2, 1)];
  const [xw, yw, zw] = [at(2, 1) - at(1, 2), at(0, 2) - at(2, 0), at(1, 0) - at(0, 1)];
  const largest = Math.max(at(0, 0), at(1, 1), at(2, 2), trace);
  const own = 1 - trace + 2 * largest;
  // Each is the quaternion times four times its largest part.
  let [x, y, z, w] = [xw, yw, zw, 1 + trace];
  if (largest === at(0, 0)) [x, y, z, w] = [own, xy, xz, xw];
  else if (largest === at(1, 1)) [x, y, z, w] = [xy, own, yz, yw];
  else if (largest === at(2, 2)) [x, y, z, w] = [xz, yz, own, zw];
  const length = Math.sqrt(x * x + y * y + z * z + w * w);
  return [x / length, y / length, z / length, w / length];
}

export function xyzw(kind: keyof typeof MATRICES, name: string): Observed["turn"] {
  return (scene) => scalarLast(scene.physics.data[MATRICES[kind]], scene.id(kind, name));
}

export function wxyz(body: string): Observed["turn"] {
  return (scene) => scene.bodyQuat(body);
}

export function noTurn(): Quat {
  return [0, 0, 0, 0];
}

/** `offset` is along the world's axes. */
export function atBody(name: string, turn = wxyz(name), offset: Vec3 = [0, 0, 0]): Observed {
  return { position: (scene) => add(scene.body(name), offset), turn };
}

export function atSite(name: string, turn: Observed["turn"] = noTurn, offset: Vec3 = [0, 0, 0]): Observed {
  return { position: (scene) => add(scene.site(name), offset), turn };
}

export function atGeom(name: string): Observed {
  return { position: (scene) => scene.geom(name), turn: xyzw("geoms", name) };
}

/** The body `obj`, turned as its geom is. */
export const PUCK = atBody("obj", xyzw("geoms", "objGeom"));
