// Decides in which order and in which role MuJoCo's classic renderer draws each shape.
import { add, distance, dot, norm, scale, subtract, type Vec3 } from "../math/vector.ts";
import type { Shape } from "../physics/visuals/shapes.ts";
import type { DrawingSettings } from "../physics/visuals/sight.ts";
import { type Painter, zAxisOf } from "./painter.ts";
import { INSIDE, MIRROR, TRANSPARENT } from "./raster/constants.ts";

const LEAST_OPAQUE = 0.995;
/** Scales the alpha of a plane that is seen from below. */
const FROM_BELOW = 0.3;
/** The sky's radius, as a share of the far plane's distance. */
const SKY_RADIUS = 0.7;

export interface Mirror {
  point: Vec3;
  normal: Vec3;
  reflectance: number;
}

function heightAbove(shape: Shape, eye: Vec3): number {
  return dot(subtract(eye, shape.position), zAxisOf(shape));
}

function isPlaneFromBelow(shape: Shape, eye: Vec3): boolean {
  return shape.type === "plane" && heightAbove(shape, eye) < 0;
}

function boundOf({ owner, type, size, bound }: Shape): number {
  if (owner === "geom") return bound;
  if (type === "capsule") return size[0] + size[2];
  if (type === "cylinder") return norm([size[0], 0, size[2]]);
  return type === "box" ? norm(size) : Math.max(...size);
}

function gapTo(shape: Shape, eye: Vec3): number {
  return shape.type === "plane" ? Number.MAX_VALUE : distance(shape.position, eye) - boundOf(shape);
}

/** Absent where the eye is behind it. A box mirrors in its top. */
function mirrorOf(shape: Shape, eye: Vec3): Mirror | undefined {
  const top = shape.type === "box" ? shape.size[2] : 0;
  if (heightAbove(shape, eye) < top) return undefined;
  const normal = zAxisOf(shape);
  return { point: add(shape.position, scale(normal, top)), normal, reflectance: shape.reflectance };
}

function paintBackdrop(painter: Painter, shapes: Shape[], eye: Vec3, { sky, far, haze }: DrawingSettings): void {
  if (sky === undefined) return;
  painter.sky(sky, eye, SKY_RADIUS * far);
  const ground = shapes.find(({ type, size }) => type === "plane" && size[0] === 0 && size[1] === 0);
  if (ground && heightAbove(ground, eye) > 0)
    painter.haze(haze.rgba, ground, eye, heightAbove(ground, eye), SKY_RADIUS * far);
}

/** Returns the mirror, of which there is at most one. */
export function paintShapes(
  painter: Painter,
  shapes: Shape[],
  eye: Vec3,
  settings: DrawingSettings,
): Mirror | undefined {
  const isOpaque = (shape: Shape): boolean => shape.rgba[3] >= LEAST_OPAQUE && !isPlaneFromBelow(shape, eye);
  const opaque = shapes.filter(isOpaque);
  const shiny = opaque.find(({ type, reflectance }) => reflectance > 0 && (type === "plane" || type === "box"));
  const mirror = shiny && mirrorOf(shiny, eye);
  if (shiny) painter.paint(shiny, mirror ? MIRROR : 0);
  for (const shape of opaque) if (shape !== shiny) painter.paint(shape, 0);
  paintBackdrop(painter, shapes, eye, settings);

  for (const shape of shapes.filter((each) => !isOpaque(each)).sort((a, b) => gapTo(a, eye) - gapTo(b, eye))) {
    const [red, green, blue, alpha] = shape.rgba;
    if (!isPlaneFromBelow(shape, eye)) painter.paint(shape, TRANSPARENT);
    else painter.paint({ ...shape, rgba: [red, green, blue, FROM_BELOW * alpha] }, TRANSPARENT | INSIDE);
  }
  return mirror;
}

/** For depth and segmentation: every shape is solid, and there is no sky. */
export function outlineShapes(painter: Painter, shapes: Shape[], eye: Vec3, labelOf: (shape: Shape) => number): void {
  for (const shape of shapes) painter.outline(shape, isPlaneFromBelow(shape, eye) ? INSIDE : 0, labelOf(shape));
}
