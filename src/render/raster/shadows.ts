// Adds the light of one lamp that casts shadows to the opaque surfaces that it reaches.
import { BACKDROP, CAMERA_VIEW, CASTS_SHADOW, FIRST_LIGHT_VIEW } from "./constants";
import { drawCount, drawOf } from "./draws";
import { ALL_FACES, aimAt, BACK_FACES, rasterise } from "./geometry";
import { clamp, div, laneMask, mul, splat, toInteger } from "./lanes";
import { projectDraws, sortedDraw, sortNearestFirst } from "./passes";
import { addProbe, clearProbes, darkenShaded, probeAt, probeCount, probed, sortProbes } from "./probes";
import { firstIdOf, height, offsetOf, PIXEL_BYTES, quadOffset, rowBytes, samplesOf, seen, width } from "./samples";
import { ALL_SAMPLES, litColours } from "./shade";
import { interpolate, lightSurfaces, locateQuad, Surface, surfaceOf } from "./surface";
import { View, viewAt } from "./view";

/** OpenGL's constant bias: four units, each of which Mesa takes as two steps of a 24-bit depth. */
const CONSTANT_BIAS: f32 = 8 / f32(1 << 24);
/** A texel with less alpha fails the pass's alpha test. */
const LEAST_ALPHA = 253;

/** Texels along a side of a shadow map. */
let mapSize = 0;
let castingFaces = ALL_FACES;

/** Either all faces cast shadows, with a bias, or only those that are turned from the light, with none. */
export function setShadows(size: i32, onlyBackFaces: bool): void {
  mapSize = size;
  castingFaces = onlyBackFaces ? BACK_FACES : ALL_FACES;
}

/** For each pixel of a quad: its colour, its texel in the map or 0, and its nearness. */
const quad = memory.data(48, 16);

function addLightTo(samples: u32, colour: u32): void {
  const address = seen.colours + (samples & ~15);
  v128.store(address, i8x16.add_sat_u(v128.load(address), v128.and(i32x4.splat(colour), laneMask(samples))));
}

function texelAt(offset: usize, samples: i32): i32 {
  return load<i32>(seen.texels + offset + 4 * (ctz(samples | 16) & 3));
}

function texelsAt(offset: usize, samples: i32): v128 {
  const above = offset + rowBytes;
  return i32x4(
    texelAt(offset, samples),
    texelAt(offset + PIXEL_BYTES, samples >> 4),
    texelAt(above, samples >> 8),
    texelAt(above + PIXEL_BYTES, samples >> 12),
  );
}

/** Casters are drawn one texel inside the map's edges, which stay empty. The look-up spans the whole map. */
function mapTexel(position: v128): v128 {
  const size = f32(mapSize);
  const stretched = mul(f32x4.sub(position, splat(1)), splat(size / (size - 2)));
  return toInteger(f32x4.floor(clamp(stretched, splat(0), splat(size - 1))));
}

function probeQuad(surface: Surface, light: View, offset: usize, samples: i32): void {
  const texels = surface.draw.texture ? texelsAt(offset, samples) : i32x4.splat(-1);
  const isSolid = i32x4.ge_s(i32x4.shr_u(texels, 24), i32x4.splat(LEAST_ALPHA));
  const colours = v128.and(litColours(surface, texels), isSolid);
  if (!v128.any_true(colours)) return;

  const scale = div(splat(1), interpolate(surface.q));
  const x = mapTexel(mul(interpolate(surface.s), scale));
  const y = mapTexel(mul(interpolate(surface.t), scale));
  const isPastStart = v128.and(i32x4.gt_s(i32x4.min_s(x, y), i32x4.splat(0)), f32x4.gt(scale, splat(0)));
  const isOnMap = v128.and(isPastStart, i32x4.lt_s(i32x4.max_s(x, y), i32x4.splat(mapSize - 1)));
  v128.store(quad, colours);
  v128.store(quad, v128.and(v128.or(x, i32x4.shl(y, 16)), isOnMap), 16);
  v128.store(quad, clamp(mul(interpolate(surface.r), scale), splat(light.farthest), splat(light.nearest)), 32);

  for (let pixel = 0; pixel < 4; pixel++) {
    const lanes = (samples >> (4 * pixel)) & 15;
    const colour = load<u32>(quad + 4 * pixel);
    if (!lanes || !colour) continue;
    const place = u32(offset + quadOffset(pixel)) | lanes;
    const texel = load<u32>(quad + 4 * pixel, 16);
    if (!texel) {
      addLightTo(place, colour);
      continue;
    }
    const probe = addProbe();
    store<u32>(changetype<usize>(probe), texel);
    probe.nearness = load<f32>(quad + 4 * pixel, 32);
    probe.samples = place;
    probe.colour = colour;
  }
}

function probePicture(light: View): void {
  for (let y = 0; y < height; y += 2) {
    for (let x = 0; x < width; x += 2) {
      const offset = offsetOf(x, y);
      let rest = ALL_SAMPLES;
      while (rest) {
        const id = firstIdOf(seen.ids + offset, rest);
        const samples = samplesOf(seen.ids + offset, id);
        rest &= ~samples;
        if (id === 0 || drawOf(id).flags & BACKDROP) continue;
        const surface = surfaceOf(id);
        locateQuad(surface, x, y);
        probeQuad(surface, light, offset, samples);
      }
    }
  }
}

export function addShadowingLight(index: i32): void {
  const light = viewAt(FIRST_LIGHT_VIEW + index);
  projectDraws(light, true);
  lightSurfaces(viewAt(CAMERA_VIEW).position, 1 << index, 1, true);
  clearProbes(castingFaces === ALL_FACES ? CONSTANT_BIAS * (light.nearest - light.farthest) : 0);
  probePicture(light);
  if (probeCount === 0) return;

  sortProbes();
  aimAt(light, probed, true);
  sortNearestFirst(true);
  for (let n = 0; n < drawCount; n++) {
    const draw = sortedDraw(n);
    if (draw.flags & CASTS_SHADOW) rasterise(draw, draw.toLight, castingFaces);
  }
  darkenShaded();
  for (let n = 0; n < probeCount; n++) addLightTo(probeAt(n).samples, probeAt(n).colour);
}
