// How two boxes touched in MuJoCo up to 3.3.7, on which LIBERO's starts were made and its published scores measured.
import { add, cross, dot, norm, scale, subtract, type Vec3 } from "../../math/vector.ts";
import type { ContactPoint } from "../../physics/physics.ts";

/** In the world frame. */
export interface Box {
  centre: Vec3;
  axes: Vec3[];
  halfSizes: Vec3;
}

/** The engine's threshold for a length, below which two edges count as parallel. */
const PARALLEL = 1e-15;
/** The share by which a pair of edges must overlap less than every face. Later engines ask for up to 5%. */
const EDGE_LEAD = 1e-12;
/** A point within this factor of a box's size is neither outside nor inside it. */
const SKIN = 1.01;

/** How far a box reaches from its centre along a unit vector. */
function reach({ axes, halfSizes }: Box, direction: Vec3): number {
  return (
    halfSizes[0] * Math.abs(dot(axes[0], direction)) +
    halfSizes[1] * Math.abs(dot(axes[1], direction)) +
    halfSizes[2] * Math.abs(dot(axes[2], direction))
  );
}

/** The direction, from `a` to `b`, in which they overlap least, where that is square to an edge of each. */
function edgeNormal(a: Box, b: Box): Vec3 | undefined {
  const between = subtract(b.centre, a.centre);
  const overlap = (along: Vec3): number => reach(a, along) + reach(b, along) - Math.abs(dot(between, along));
  let least = Math.min(...a.axes.map(overlap), ...b.axes.map(overlap));
  let normal: Vec3 | undefined;
  for (const edgeOfA of a.axes) {
    for (const edgeOfB of b.axes) {
      const square = cross(edgeOfA, edgeOfB);
      const length = norm(square);
      if (length < PARALLEL) continue;
      const along = scale(square, (dot(between, square) < 0 ? -1 : 1) / length);
      const depth = overlap(along);
      if (depth < least * (1 - EDGE_LEAD)) [least, normal] = [depth, along];
    }
  }
  return normal;
}

/** The face that looks most nearly along `direction`: its centre, its normal, and from its centre to two sides. */
function faceTowards({ centre, axes, halfSizes }: Box, direction: Vec3): { middle: Vec3; normal: Vec3; sides: Vec3[] } {
  const leanings = axes.map((axis) => Math.abs(dot(axis, direction)));
  const facing = leanings.indexOf(Math.max(...leanings));
  const normal = scale(axes[facing], Math.sign(dot(axes[facing], direction)));
  const sides = [(facing + 1) % 3, (facing + 2) % 3].map((axis) => scale(axes[axis], halfSizes[axis]));
  return { middle: add(centre, scale(normal, halfSizes[facing])), normal, sides };
}

/** The part of a polygon where `excess`, which is linear, is not positive. */
function clip(polygon: readonly Vec3[], excess: (point: Vec3) => number): Vec3[] {
  return polygon.flatMap((from, at) => {
    const to = polygon[(at + 1) % polygon.length];
    const [before, after] = [excess(from), excess(to)];
    const crossing = before * after < 0 ? [add(from, scale(subtract(to, from), before / (before - after)))] : [];
    return before <= 0 ? [from, ...crossing] : crossing;
  });
}

/** Seen along `normal`, the two facing faces cover each other in a polygon. Each of its sunken corners is a contact. */
function edgeContacts(a: Box, b: Box, normal: Vec3): ContactPoint[] {
  const [near, far] = [faceTowards(a, normal), faceTowards(b, scale(normal, -1))];
  const distanceOf = (point: Vec3): number => dot(subtract(point, near.middle), near.normal) / dot(normal, near.normal);
  const [u, v] = far.sides;
  let polygon = [add(u, v), subtract(u, v), scale(add(u, v), -1), subtract(v, u)].map((to) => add(far.middle, to));
  for (const side of near.sides.flatMap((each) => [each, scale(each, -1)])) {
    polygon = clip(polygon, (point) => {
      const onFace = subtract(point, scale(normal, distanceOf(point)));
      return dot(subtract(onFace, near.middle), side) - dot(side, side);
    });
  }
  return polygon.flatMap((corner) => {
    const distance = distanceOf(corner);
    return distance > 0 ? [] : [{ distance, normal, position: subtract(corner, scale(normal, distance / 2)) }];
  });
}

/** By what factor a box would have to grow for its surface to pass through the point. */
function sizeAt({ centre, axes, halfSizes }: Box, point: Vec3): number {
  const offset = subtract(point, centre);
  return Math.max(
    Math.abs(dot(offset, axes[0])) / halfSizes[0],
    Math.abs(dot(offset, axes[1])) / halfSizes[1],
    Math.abs(dot(offset, axes[2])) / halfSizes[2],
  );
}

/**
 * The old engines' contacts of two boxes, from the present one's. A face pushed with half the true depth, and crossed
 * edges pushed at several points, not one. A point outside one box counted only if it was inside the other.
 */
export function oldBoxContacts(a: Box, b: Box, present: readonly ContactPoint[]): ContactPoint[] {
  const normal = edgeNormal(a, b);
  const points = normal
    ? edgeContacts(a, b, normal)
    : present.map((point) => ({ ...point, distance: point.distance / 2 }));
  return points.filter(({ position }) => {
    const [ofA, ofB] = [sizeAt(a, position), sizeAt(b, position)];
    return Math.max(ofA, ofB) <= SKIN || Math.min(ofA, ofB) < 1 / SKIN;
  });
}
