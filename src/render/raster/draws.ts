// What a frame shows: a list of meshes, each with a pose and a material.
import { MOST_TRIANGLES } from "./constants";
import { CLUSTER_BITS, Mesh } from "./mesh";
import { Scratch } from "./scratch";
import { Texture } from "./texture";

/** An affine map from three coordinates to four: the images of the axes and of the origin. */
@unmanaged
export class Transform {
  x: v128;
  y: v128;
  z: v128;
  origin: v128;
}
const TRANSFORM_BYTES = 64;

@unmanaged
export class Draw {
  /** The columns of its rotation. */
  axisX: v128;
  axisY: v128;
  axisZ: v128;
  position: v128;
  scale: v128;
  rgba: v128;
  textureScale: v128;
  textureOffset: v128;
  emission: f32;
  specular: f32;
  exponent: f32;
  mesh: Mesh;
  texture: Texture | null;
  flags: i32;
  label: i32;
  /** The id of its first triangle. Ids rise in the order of the draws, from above 0. */
  firstId: i32;

  /** From the mesh to the view that is being shaded. */
  get toScreen(): Transform {
    return changetype<Transform>(changetype<usize>(this) + DRAW_INPUT_BYTES);
  }

  /** From the mesh to the view of the light whose shadows are being cast. */
  get toLight(): Transform {
    return changetype<Transform>(changetype<usize>(this) + DRAW_INPUT_BYTES + TRANSFORM_BYTES);
  }
}
/** The part of a draw that decides how it looks. */
export const DRAW_INPUT_BYTES = 160;
const DRAW_BYTES = DRAW_INPUT_BYTES + 2 * TRANSFORM_BYTES;

const draws = new Scratch();
/** The number of the draw for each cluster's ids. */
const owners = new Scratch();
export let drawCount = 0;
let clusterCount = 1;

export function drawAt(index: i32): Draw {
  return changetype<Draw>(draws.start + index * DRAW_BYTES);
}

export function drawOf(id: i32): Draw {
  return drawAt(load<i32>(owners.start + 4 * (id >> CLUSTER_BITS)));
}

export function clearDraws(): void {
  drawCount = 0;
  clusterCount = 1;
}

/** The result is valid until the next draw is added. It is null where the frame would have too many triangles. */
export function addDraw(mesh: Mesh, flags: i32, label: i32): Draw | null {
  if (clusterCount + mesh.clusterCount > MOST_TRIANGLES >> CLUSTER_BITS) return null;
  draws.extend((drawCount + 1) * DRAW_BYTES);
  const draw = drawAt(drawCount);
  memory.fill(changetype<usize>(draw), 0, DRAW_INPUT_BYTES);
  draw.mesh = mesh;
  draw.flags = flags;
  draw.label = label;
  draw.firstId = clusterCount << CLUSTER_BITS;
  const table = owners.extend(4 * (clusterCount + mesh.clusterCount));
  for (let n = 0; n < mesh.clusterCount; n++) store<i32>(table + 4 * clusterCount++, drawCount);
  drawCount++;
  return draw;
}

/** By rows. */
export function setRotation(
  draw: Draw,
  xx: f32,
  xy: f32,
  xz: f32,
  yx: f32,
  yy: f32,
  yz: f32,
  zx: f32,
  zy: f32,
  zz: f32,
): void {
  draw.axisX = f32x4(xx, yx, zx, 0);
  draw.axisY = f32x4(xy, yy, zy, 0);
  draw.axisZ = f32x4(xz, yz, zz, 0);
}

export function setPlace(draw: Draw, x: f32, y: f32, z: f32, scaleX: f32, scaleY: f32, scaleZ: f32): void {
  draw.position = f32x4(x, y, z, 1);
  // Normals and the eye are divided by the scale.
  draw.scale = f32x4.pmax(f32x4.splat(1e-9), f32x4(scaleX, scaleY, scaleZ, 1));
}

export function setMaterial(
  draw: Draw,
  red: f32,
  green: f32,
  blue: f32,
  alpha: f32,
  emission: f32,
  specular: f32,
  exponent: f32,
): void {
  draw.rgba = f32x4(red, green, blue, alpha);
  draw.emission = emission;
  draw.specular = specular;
  draw.exponent = exponent;
}

/** The look-up is at scale × (u and v, or the position) + offset. */
export function setTexture(draw: Draw, texture: Texture, scaleX: f32, scaleY: f32, scaleZ: f32, offset: f32): void {
  draw.texture = texture;
  draw.textureScale = f32x4(scaleX, scaleY, scaleZ, 0);
  draw.textureOffset = f32x4.splat(offset);
}
