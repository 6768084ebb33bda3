import {
  BoxGeometry,
  BufferAttribute,
  BufferGeometry,
  CapsuleGeometry,
  CylinderGeometry,
  PlaneGeometry,
  SphereGeometry,
} from "three";
import type { HeightFieldVisual, MeshVisual, SceneVisuals, SolidVisual } from "../../../physics/visuals/visuals.ts";

const AROUND = 28;
/** How many extents of the scene an endless plane reaches; fog hides its edge. */
const ENDLESS_EXTENTS = 150;
/** Depth is interpolated poorly across a triangle that is much larger than the view. */
const PLANE_CELLS = 24;

/** three.js builds round shapes about y, with v upwards; the engine about z, with v downwards. */
function upright(geometry: BufferGeometry): BufferGeometry {
  const { uv } = geometry.attributes;
  for (let vertex = 0; vertex < uv.count; vertex++) uv.setY(vertex, 1 - uv.getY(vertex));
  return geometry.rotateX(Math.PI / 2);
}

function projectUvs(geometry: BufferGeometry, uvOf: (x: number, y: number) => [number, number]): BufferGeometry {
  const { position } = geometry.attributes;
  const uvs = new Float32Array(2 * position.count);
  for (let vertex = 0; vertex < position.count; vertex++)
    uvs.set(uvOf(position.getX(vertex), position.getY(vertex)), 2 * vertex);
  return geometry.setAttribute("uv", new BufferAttribute(uvs, 2));
}

function fromAbove(x: number, y: number): [number, number] {
  return [x / 2, -y / 2];
}

function planeGeometry([halfX, halfY]: SolidVisual["size"], extent: number): BufferGeometry {
  const endless = ENDLESS_EXTENTS * Math.max(extent, 1);
  const geometry = new PlaneGeometry(2 * (halfX || endless), 2 * (halfY || endless), PLANE_CELLS, PLANE_CELLS);
  return projectUvs(geometry, (x, y) => [halfX ? (1 + x / halfX) / 2 : x / 2, halfY ? (1 - y / halfY) / 2 : -y / 2]);
}

function meshGeometry({ positions, normals, uvs, triangles }: MeshVisual): BufferGeometry {
  const geometry = new BufferGeometry()
    .setAttribute("position", new BufferAttribute(positions, 3))
    .setAttribute("normal", new BufferAttribute(normals, 3))
    .setIndex(new BufferAttribute(triangles, 1));
  return uvs ? geometry.setAttribute("uv", new BufferAttribute(uvs, 2)) : projectUvs(geometry, fromAbove);
}

/** A grid with two more rings of vertices: the first keeps the rim sharp, the second drops to the base. */
function heightFieldGeometry({ rows, columns, size, heights }: HeightFieldVisual): BufferGeometry {
  const [halfX, halfY, top, base] = size;
  const geometry = new PlaneGeometry(1, 1, columns + 3, rows + 3);
  const { position } = geometry.attributes;
  for (let vertex = 0; vertex < position.count; vertex++) {
    const [across, down] = [vertex % (columns + 4), Math.floor(vertex / (columns + 4))];
    const column = Math.min(Math.max(across - 2, 0), columns - 1);
    const row = rows - 1 - Math.min(Math.max(down - 2, 0), rows - 1);
    const isBase = across === 0 || down === 0 || across === columns + 3 || down === rows + 3;
    const z = isBase ? -base : top * heights[row * columns + column];
    position.setXYZ(vertex, halfX * ((2 * column) / (columns - 1) - 1), halfY * ((2 * row) / (rows - 1) - 1), z);
  }
  geometry.computeVertexNormals();
  return projectUvs(geometry, fromAbove);
}

export function solidGeometry({ type, size, asset }: SolidVisual, scene: SceneVisuals): BufferGeometry {
  const [x, y, z] = size;
  switch (type) {
    case "plane":
      return planeGeometry(size, scene.view.extent);
    case "hfield":
      return heightFieldGeometry(scene.heightFields[asset]);
    case "mesh":
      return meshGeometry(scene.meshes[asset]);
    case "sphere":
      return upright(new SphereGeometry(x, AROUND, AROUND / 2));
    case "ellipsoid":
      return upright(new SphereGeometry(1, AROUND, AROUND / 2)).scale(x, y, z);
    case "capsule":
      return upright(new CapsuleGeometry(x, 2 * y, AROUND / 4, AROUND));
    case "cylinder":
      return upright(new CylinderGeometry(x, x, 2 * y, AROUND));
    case "box":
      return upright(new BoxGeometry(2 * x, 2 * z, 2 * y));
  }
}

/** From −1 to 1 on each axis, about z. */
export function unitCylinder(sides = AROUND): BufferGeometry {
  return new CylinderGeometry(1, 1, 2, sides).rotateX(Math.PI / 2);
}
