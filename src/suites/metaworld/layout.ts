import { BenchwrightError } from "../../core/error.ts";
import type { Rng } from "../../math/rng.ts";
import { planarDistance, type Vec3, vec3At } from "../../math/vector.ts";

/** Metres. Lets through a vector that was once kept in single precision. */
const SLACK = 1e-6;

type Box = readonly [low: Vec3, high: Vec3];

/** The boxes that a task's `rand_vec` is uniform in. */
export interface LayoutRule {
  object: Box;
  goal?: Box;
  /** The least distance, seen from above, between the object and the goal. */
  apart?: number;
  /** Stands for the goal in `apart`, where the drawn one goes unused. */
  apartFrom?: Vec3;
}

/** The two halves of a `rand_vec`. Where it has three numbers, both are those. */
export interface Layout {
  object: Vec3;
  goal: Vec3;
}

function layoutOf(vector: readonly number[]): Layout {
  return { object: vec3At(vector, 0), goal: vec3At(vector, vector.length / 3 - 1) };
}

function cornerOf({ object, goal }: LayoutRule, side: 0 | 1): number[] {
  return [...object[side], ...(goal?.[side] ?? [])];
}

function spareDistance({ apart = 0, apartFrom }: LayoutRule, vector: readonly number[]): number {
  const { object, goal } = layoutOf(vector);
  return planarDistance(object, apartFrom ?? goal) - apart;
}

export function drawVector(rule: LayoutRule, rng: Rng): number[] {
  const high = cornerOf(rule, 1);
  for (;;) {
    const vector = cornerOf(rule, 0).map((low, place) => rng.uniform(low, high[place]));
    if (spareDistance(rule, vector) >= 0) return vector;
  }
}

/** Refuses a vector that the task could not have drawn, since its reward is defined for no other. */
function checkVector(rule: LayoutRule, given: unknown): number[] {
  const [low, high] = [cornerOf(rule, 0), cornerOf(rule, 1)];
  const refuse = (problem: string): BenchwrightError => new BenchwrightError("bad-options", `rand_vec ${problem}.`);
  const vector = Array.isArray(given) || ArrayBuffer.isView(given) ? Array.from(given as ArrayLike<number>) : [];
  if (vector.length !== low.length || !vector.every(Number.isFinite))
    throw refuse(`must be a list of ${low.length} finite numbers`);
  const place = vector.findIndex((value, at) => value < low[at] - SLACK || value > high[at] + SLACK);
  if (place >= 0) throw refuse(`has ${vector[place]} at index ${place}, outside ${low[place]} to ${high[place]}`);
  if (spareDistance(rule, vector) < -SLACK) throw refuse(`must keep the object ${rule.apart} m from the goal`);
  return vector;
}

export function chooseLayout(rule: LayoutRule, rng: Rng, given: unknown): Layout {
  return layoutOf(given === undefined ? drawVector(rule, rng) : checkVector(rule, given));
}
