// The rasteriser, in AssemblyScript. ../rasteriser.ts declares these exports to TypeScript.
import { CAMERA_VIEW, HAZE, STILL, TRANSPARENT } from "./constants";
import { takesShortcuts } from "./cull";
import { shadowingLights } from "./lights";
import { addReflection } from "./mirror";
import { allLights, blendTransparent, projectDraws, scanSolid } from "./passes";
import { seen, wholePicture } from "./samples";
import { shadeOpaque } from "./shade";
import { addShadowingLight } from "./shadows";
import { isLayerWorthKeeping, keepLayer, LAYER_FLAGS, restoreLayer } from "./still";
import { lightSurfaces } from "./surface";
import { View, viewAt } from "./view";

export { createMesh, freeMesh } from "./build-mesh";
export { createTexture, freeTexture } from "./build-texture";
export { setShortcuts } from "./cull";
export { addDraw, clearDraws, setMaterial, setPlace, setRotation, setTexture } from "./draws";
export { addLight, clearLights, setAmbient, setAttenuation, setDiffuse, setSpecular, setSpot } from "./lights";
export { readColours, readLabels, readNearness } from "./output";
export { setPicture } from "./samples";
export { setShadows } from "./shadows";
export { setView, setViewParallel, setViewRow } from "./view";

export function allocate(bytes: usize): usize {
  return heap.alloc(bytes);
}

/** Finds what each sample shows, and how near that is. It leaves out what is blended. */
export function drawShapes(): void {
  const camera = viewAt(CAMERA_VIEW);
  seen.reserve(false);
  seen.clear(camera.farthest);
  projectDraws(camera, false);
  scanSolid(seen, camera, wholePicture, TRANSPARENT | HAZE, 0);
}

/** With the lights that cast no shadows. */
function drawOpaque(camera: View): void {
  lightSurfaces(camera.position, allLights() & ~shadowingLights, 1, false);
  seen.reserve(shadowingLights !== 0);
  let hasLayer = takesShortcuts && restoreLayer();
  if (!hasLayer) seen.clear(camera.farthest);
  if (!hasLayer && takesShortcuts && isLayerWorthKeeping()) {
    scanSolid(seen, camera, wholePicture, LAYER_FLAGS, STILL);
    shadeOpaque(seen, wholePicture, 0);
    keepLayer();
    hasLayer = true;
  }
  const done = hasLayer ? STILL : 0;
  scanSolid(seen, camera, wholePicture, TRANSPARENT | HAZE | done, 0);
  shadeOpaque(seen, wholePicture, done);
}

export function drawColours(reflectance: f32): void {
  const camera = viewAt(CAMERA_VIEW);
  projectDraws(camera, false);
  drawOpaque(camera);
  for (let rest = shadowingLights; rest; rest &= rest - 1) addShadowingLight(ctz(rest));
  addReflection(reflectance);
  projectDraws(camera, false);
  blendTransparent(seen, camera, wholePicture, 1, 0);
}
