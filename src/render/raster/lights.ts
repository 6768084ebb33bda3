// OpenGL's fixed lighting, for the three corners of a triangle at once.
import { MOST_LIGHTS } from "./constants";
import { Draw } from "./draws";
import { add, clamp, div, dot, first, mul, mulAdd, power, second, splat, sub, third } from "./lanes";

@unmanaged
export class Light {
  /** A unit vector against its rays, or against a spot's axis. */
  back: v128;
  position: v128;
  ambient: v128;
  diffuse: v128;
  specular: v128;
  /** Constant, linear and quadratic. */
  attenuation: v128;
  cutoffCosine: f32;
  exponent: f32;
  isSpot: bool;
}
export const LIGHT_BYTES = 112;

const lights = memory.data(MOST_LIGHTS * LIGHT_BYTES, 16);
/** Without any light, OpenGL is given this much. */
const BARE_AMBIENT: f32 = 0.3;
/** A highlight that has fallen to e^−10 is none. */
const FAINTEST: f32 = 10;

export let lightCount = 0;
/** A bit for each light that casts shadows. */
export let shadowingLights = 0;

export function lightAt(index: i32): Light {
  return changetype<Light>(lights + index * LIGHT_BYTES);
}

export function clearLights(): void {
  memory.fill(lights, 0, MOST_LIGHTS * LIGHT_BYTES);
  lightCount = 0;
  shadowingLights = 0;
}

export function addLight(directionX: f32, directionY: f32, directionZ: f32, castsShadows: bool): Light {
  if (castsShadows) shadowingLights |= 1 << lightCount;
  const light = lightAt(lightCount++);
  light.back = f32x4(-directionX, -directionY, -directionZ, 0);
  return light;
}

export function setAmbient(light: Light, red: f32, green: f32, blue: f32): void {
  light.ambient = f32x4(red, green, blue, 0);
}

export function setDiffuse(light: Light, red: f32, green: f32, blue: f32): void {
  light.diffuse = f32x4(red, green, blue, 0);
}

export function setSpecular(light: Light, red: f32, green: f32, blue: f32): void {
  light.specular = f32x4(red, green, blue, 0);
}

export function setSpot(light: Light, x: f32, y: f32, z: f32, cutoffCosine: f32, exponent: f32): void {
  light.isSpot = true;
  light.position = f32x4(x, y, z, 1);
  light.cutoffCosine = cutoffCosine;
  light.exponent = exponent;
}

export function setAttenuation(light: Light, constant: f32, linear: f32, quadratic: f32): void {
  light.attenuation = f32x4(constant, linear, quadratic, 0);
}

/** Which light a pass gathers. */
@unmanaged
export class Lighting {
  viewer: v128;
  /** A bit for each light. */
  lights: i32;
  /** Whether emission and bare ambient light count. */
  glows: bool;
  /** Scales the draws' colours. */
  tint: f32;
}

/** Positions and normals in a mesh's coordinates, a corner in each lane; and then their colours. */
@unmanaged
export class Corners {
  x: v128;
  y: v128;
  z: v128;
  normalX: v128;
  normalY: v128;
  normalZ: v128;
  red: v128;
  green: v128;
  blue: v128;
}

function inverseLength(x: v128, y: v128, z: v128): v128 {
  return div(splat(1), f32x4.sqrt(f32x4.pmax(splat(1e-30), dot(x, y, z, x, y, z))));
}

/** Row `row` of the draw's rotation, applied to four vectors. */
function turned(draw: Draw, row: i32, x: v128, y: v128, z: v128): v128 {
  const at = changetype<usize>(draw) + offsetof<Draw>("axisX") + 4 * row;
  return dot(v128.load32_splat(at), v128.load32_splat(at, 16), v128.load32_splat(at, 32), x, y, z);
}

export function illuminate(draw: Draw, lighting: Lighting, corners: Corners): void {
  const zero = splat(0);
  const one = splat(1);
  const localX = mul(corners.x, first(draw.scale));
  const localY = mul(corners.y, second(draw.scale));
  const localZ = mul(corners.z, third(draw.scale));
  const x = add(turned(draw, 0, localX, localY, localZ), first(draw.position));
  const y = add(turned(draw, 1, localX, localY, localZ), second(draw.position));
  const z = add(turned(draw, 2, localX, localY, localZ), third(draw.position));

  const inverseScale = div(one, draw.scale);
  const slantX = mul(corners.normalX, first(inverseScale));
  const slantY = mul(corners.normalY, second(inverseScale));
  const slantZ = mul(corners.normalZ, third(inverseScale));
  const normalScale = inverseLength(slantX, slantY, slantZ);
  const normalX = mul(turned(draw, 0, slantX, slantY, slantZ), normalScale);
  const normalY = mul(turned(draw, 1, slantX, slantY, slantZ), normalScale);
  const normalZ = mul(turned(draw, 2, slantX, slantY, slantZ), normalScale);

  let eyeX = sub(first(lighting.viewer), x);
  let eyeY = sub(second(lighting.viewer), y);
  let eyeZ = sub(third(lighting.viewer), z);
  const eyeScale = inverseLength(eyeX, eyeY, eyeZ);
  eyeX = mul(eyeX, eyeScale);
  eyeY = mul(eyeY, eyeScale);
  eyeZ = mul(eyeZ, eyeScale);

  const colour = mul(draw.rgba, splat(lighting.tint));
  const glow = mul(colour, splat(lighting.glows ? draw.emission + (lightCount ? 0 : BARE_AMBIENT) : 0));
  let red = first(glow);
  let green = second(glow);
  let blue = third(glow);

  for (let rest = lighting.lights; rest; rest &= rest - 1) {
    const light = lightAt(ctz(rest));
    let lightX = first(light.back);
    let lightY = second(light.back);
    let lightZ = third(light.back);
    let strength = one;
    if (light.isSpot) {
      const toX = sub(first(light.position), x);
      const toY = sub(second(light.position), y);
      const toZ = sub(third(light.position), z);
      const distance = f32x4.sqrt(dot(toX, toY, toZ, toX, toY, toZ));
      const scale = div(one, distance);
      const alignment = mul(dot(toX, toY, toZ, lightX, lightY, lightZ), scale);
      const isInCone = f32x4.gt(alignment, splat(light.cutoffCosine));
      if (!v128.any_true(isInCone)) continue;
      const terms = light.attenuation;
      const weakening = mulAdd(mulAdd(third(terms), distance, second(terms)), distance, first(terms));
      strength = v128.and(div(power(alignment, splat(light.exponent)), weakening), isInCone);
      lightX = mul(toX, scale);
      lightY = mul(toY, scale);
      lightZ = mul(toZ, scale);
    }
    const incidence = dot(normalX, normalY, normalZ, lightX, lightY, lightZ);
    const diffuseShare = mul(strength, f32x4.pmax(zero, incidence));
    const ambient = mul(light.ambient, colour);
    const diffuse = mul(light.diffuse, colour);
    red = mulAdd(diffuseShare, first(diffuse), mulAdd(strength, first(ambient), red));
    green = mulAdd(diffuseShare, second(diffuse), mulAdd(strength, second(ambient), green));
    blue = mulAdd(diffuseShare, third(diffuse), mulAdd(strength, third(ambient), blue));

    const halfX = add(lightX, eyeX);
    const halfY = add(lightY, eyeY);
    const halfZ = add(lightZ, eyeZ);
    const facing = mul(dot(normalX, normalY, normalZ, halfX, halfY, halfZ), inverseLength(halfX, halfY, halfZ));
    const exponent = splat(draw.exponent);
    const shines = v128.and(f32x4.gt(incidence, zero), f32x4.lt(mul(sub(one, facing), exponent), splat(FAINTEST)));
    if (!v128.any_true(shines)) continue;
    const highlight = v128.and(mul(power(facing, exponent), mul(strength, splat(draw.specular))), shines);
    red = mulAdd(highlight, first(light.specular), red);
    green = mulAdd(highlight, second(light.specular), green);
    blue = mulAdd(highlight, third(light.specular), blue);
  }
  corners.red = clamp(red, zero, one);
  corners.green = clamp(green, zero, one);
  corners.blue = clamp(blue, zero, one);
}
