export type Vec3 = [x: number, y: number, z: number];

/** Row `row` of a flat table with three columns, as the engine keeps positions. */
export function vec3At(table: ArrayLike<number>, row: number): Vec3 {
  return [table[3 * row], table[3 * row + 1], table[3 * row + 2]];
}

/** Room for a few numbers, which is quicker to index than a typed array. NaN makes the array one of unboxed doubles. */
export function blankNumbers(length: number): number[] {
  const numbers: number[] = [];
  while (numbers.length < length) numbers.push(Number.NaN);
  return numbers;
}

/** A copy, of the kind that `blankNumbers` makes. */
export function numbersOf(values: ArrayLike<number>): number[] {
  return Object.assign(blankNumbers(values.length), values);
}

export function blankVec3(): Vec3 {
  return blankNumbers(3) as Vec3;
}

/** As `target.set`, which for a few numbers in a plain array takes many times as long. */
export function copyInto(target: Float64Array, values: ArrayLike<number>, start = 0): void {
  // The same loop twice, so that each meets few kinds of array and stays compiled for them.
  if (Array.isArray(values)) for (let at = 0; at < values.length; at++) target[start + at] = values[at];
  else for (let at = 0; at < values.length; at++) target[start + at] = values[at];
}

export function add(a: Vec3, b: Vec3): Vec3 {
  return [a[0] + b[0], a[1] + b[1], a[2] + b[2]];
}

export function subtract(a: Vec3, b: Vec3): Vec3 {
  return [a[0] - b[0], a[1] - b[1], a[2] - b[2]];
}

export function scale(a: Vec3, factor: number): Vec3 {
  return [a[0] * factor, a[1] * factor, a[2] * factor];
}

export function dot(a: Vec3, b: Vec3): number {
  return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

export function cross(a: Vec3, b: Vec3): Vec3 {
  return [a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]];
}

export function norm(a: Vec3): number {
  return Math.sqrt(dot(a, a));
}

export function distance(a: Vec3, b: Vec3): number {
  return norm(subtract(a, b));
}

export function planarDistance(a: Vec3, b: Vec3): number {
  return norm([a[0] - b[0], a[1] - b[1], 0]);
}

/** The inner product of the `length` numbers from `a[aStart]` and from `b[bStart]`. */
export function inner(a: Float64Array, aStart: number, b: Float64Array, bStart: number, length: number): number {
  let total = 0;
  for (let at = 0; at < length; at++) total += a[aStart + at] * b[bStart + at];
  return total;
}
