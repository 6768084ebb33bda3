// Adds the mirrored scene to the samples that show the mirror.
import { BACKDROP, MIRROR, MIRROR_VIEW, TRANSPARENT } from "./constants";
import { Draw, drawAt, drawCount } from "./draws";
import { CLUSTER_BITS } from "./mesh";
import { allLights, blendTransparent, projectDraws, scanSolid } from "./passes";
import { height, mirrored, offsetOf, PIXEL_BYTES, planeBytes, seen, Window, width } from "./samples";
import { shadeOpaque } from "./shade";
import { lightSurfaces } from "./surface";
import { viewAt } from "./view";

/** Around the samples that show the mirror. */
const window = new Window();

/** Makes the mirror's samples empty, and all others so near that nothing is drawn there. */
function openMirror(mirror: Draw, farthest: f32): void {
  const firstId = i32x4.splat(mirror.firstId);
  const idCount = i32x4.splat(mirror.mesh.clusterCount << CLUSTER_BITS);
  window.set(width, height, -1, -1);
  for (let y = 0; y < height; y++) {
    for (let x = 0, at = offsetOf(0, y); x < width; x++, at += PIXEL_BYTES) {
      const isMirror = i32x4.lt_u(i32x4.sub(v128.load(seen.ids + at), firstId), idCount);
      v128.store(mirrored.nearness + at, v128.bitselect(f32x4.splat(farthest), f32x4.splat(Infinity), isMirror));
      if (v128.any_true(isMirror)) window.set(min(window.left, x), min(window.bottom, y), max(window.right, x), y);
    }
  }
}

/** Leaves the draws projected for the mirror's view. */
export function addReflection(reflectance: f32): void {
  let index = 0;
  while (index < drawCount && !(drawAt(index).flags & MIRROR)) index++;
  if (index === drawCount) return;
  const view = viewAt(MIRROR_VIEW);
  mirrored.reserve(false);
  openMirror(drawAt(index), view.farthest);
  if (window.right < 0) return;

  memory.fill(mirrored.ids, 0, 2 * planeBytes);
  projectDraws(view, false);
  scanSolid(mirrored, view, window, TRANSPARENT | BACKDROP | MIRROR, 0);
  lightSurfaces(view.position, allLights(), reflectance, false);
  shadeOpaque(mirrored, window, 0);
  blendTransparent(mirrored, view, window, reflectance, BACKDROP);
  for (let y = window.bottom; y <= window.top; y++)
    for (let at = offsetOf(window.left, y); at <= offsetOf(window.right, y); at += PIXEL_BYTES)
      v128.store(seen.colours + at, i8x16.add_sat_u(v128.load(seen.colours + at), v128.load(mirrored.colours + at)));
}
