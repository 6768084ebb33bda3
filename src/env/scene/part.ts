import { scale, type Vec3 } from "../../math/vector.ts";
import type { Physics } from "../../physics/physics.ts";
import { type GeomEntry, type SceneIndex, subtreeOf } from "../../physics/scene-index.ts";

/** Geoms that can touch, taken as one thing. */
export interface Part {
  geoms: readonly number[];
  /** By geom id. */
  has: readonly boolean[];
}

/** Metres. Beyond it a contact's margin no longer grows. */
const FARTHEST_GAP = 2;

export function partWhere(index: SceneIndex, belongs: (geom: GeomEntry, id: number) => boolean): Part {
  const has = index.geoms.map((geom, id) => geom.collides && belongs(geom, id));
  return { has, geoms: [...has.keys()].filter((id) => has[id]) };
}

export function geomPart(index: SceneIndex, geom: number): Part {
  return partWhere(index, (_, id) => id === geom);
}

/** A body with those below it. The world stands for its own geoms alone. */
export function bodyPart(index: SceneIndex, body: number): Part {
  const inside = subtreeOf(index, body);
  return partWhere(index, (geom) => (body === 0 ? geom.body === 0 : inside[geom.body]));
}

/** Where one part lies within the other, as a drawer does in its cabinet, takes it out of the larger. */
export function separate(index: SceneIndex, a: Part, b: Part): [Part, Part] {
  const without = (whole: Part, piece: Part): Part => partWhere(index, (_, id) => whole.has[id] && !piece.has[id]);
  if (a.geoms.length === b.geoms.length) return [a, b];
  return a.geoms.length > b.geoms.length ? [without(a, b), b] : [a, without(b, a)];
}

/** `part` with `other` as `separate` gives them or, without another, with everything else. */
export function withOther(index: SceneIndex, part: Part, other: Part | undefined): [Part, Part] {
  return other ? separate(index, part, other) : [part, partWhere(index, (_, id) => !part.has[id])];
}

/** 1 where the contact is a touch of `a` (side 0) and `b`, −1 where of `b` and `a`, otherwise 0. */
function touchOrder({ contacts }: Physics, contact: number, a: Part, b: Part): number {
  const first = contacts.geom(contact, 0);
  const second = contacts.geom(contact, 1);
  const order = a.has[first] && b.has[second] ? 1 : a.has[second] && b.has[first] ? -1 : 0;
  return order !== 0 && contacts.isActive(contact) ? order : 0;
}

export function areTouching(physics: Physics, a: Part, b: Part): boolean {
  for (let contact = 0, count = physics.contacts.count; contact < count; contact++) {
    if (touchOrder(physics, contact, a, b) !== 0) return true;
  }
  return false;
}

export function countTouches(physics: Physics, a: Part, b: Part): number {
  let touches = 0;
  for (let contact = 0, count = physics.contacts.count; contact < count; contact++)
    touches += Math.abs(touchOrder(physics, contact, a, b));
  return touches;
}

/** The sum of the normal forces of their touches, in newtons. */
export function pressingForce(physics: Physics, a: Part, b: Part): number {
  let force = 0;
  for (let contact = 0, count = physics.contacts.count; contact < count; contact++)
    if (touchOrder(physics, contact, a, b) !== 0) force += physics.contacts.normalForce(contact);
  return force;
}

/** The direction in which `pusher` pushes `pushed`, for each of their touches. */
export function pushes(physics: Physics, pusher: Part, pushed: Part): Vec3[] {
  const directions: Vec3[] = [];
  for (let contact = 0, count = physics.contacts.count; contact < count; contact++) {
    const order = touchOrder(physics, contact, pusher, pushed);
    if (order !== 0) directions.push(scale(physics.contacts.normal(contact), order));
  }
  return directions;
}

/** Metres; negative where they overlap. */
export function gapBetween(physics: Physics, a: Part, b: Part): number {
  let gap = FARTHEST_GAP;
  for (const first of a.geoms) {
    for (const second of b.geoms) {
      if (first !== second) gap = Math.min(gap, physics.geomDistance(first, second, Math.max(gap, 0)));
    }
  }
  return gap;
}

/** The distance of the deepest contact that the solver receives, if there is one. */
export function deepestTouch({ contacts }: Physics): number | undefined {
  let deepest: number | undefined;
  for (let contact = 0, count = contacts.count; contact < count; contact++) {
    if (contacts.isActive(contact)) deepest = Math.min(deepest ?? Infinity, contacts.distance(contact));
  }
  return deepest;
}
