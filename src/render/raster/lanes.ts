// Arithmetic on four floats at once. Every instruction here is exactly rounded, so all engines agree.

export function splat(value: f32): v128 {
  return f32x4.splat(value);
}

export function add(a: v128, b: v128): v128 {
  return f32x4.add(a, b);
}

export function sub(a: v128, b: v128): v128 {
  return f32x4.sub(a, b);
}

export function mul(a: v128, b: v128): v128 {
  return f32x4.mul(a, b);
}

export function div(a: v128, b: v128): v128 {
  return f32x4.div(a, b);
}

export function mulAdd(a: v128, b: v128, c: v128): v128 {
  return f32x4.add(f32x4.mul(a, b), c);
}

export function dot(ax: v128, ay: v128, az: v128, bx: v128, by: v128, bz: v128): v128 {
  return f32x4.add(f32x4.add(f32x4.mul(ax, bx), f32x4.mul(ay, by)), f32x4.mul(az, bz));
}

/** The inner product of the first three lanes. */
export function product(a: v128, b: v128): f32 {
  const terms = mul(a, b);
  return f32x4.extract_lane(terms, 0) + f32x4.extract_lane(terms, 1) + f32x4.extract_lane(terms, 2);
}

/** NaN becomes `low`. Engines differ in the bits of a NaN, so none may be read as an integer. */
export function clamp(value: v128, low: v128, high: v128): v128 {
  return f32x4.pmin(high, f32x4.pmax(low, value));
}

/** Adding 1.5 × 2²³ leaves the nearest integer in the low bits, for values within ±2²². */
export function toInteger(value: v128): v128 {
  return i32x4.sub(f32x4.add(value, f32x4.splat(12582912)), f32x4.splat(12582912));
}

export function first(value: v128): v128 {
  return v128.shuffle<i32>(value, value, 0, 0, 0, 0);
}

export function second(value: v128): v128 {
  return v128.shuffle<i32>(value, value, 1, 1, 1, 1);
}

export function third(value: v128): v128 {
  return v128.shuffle<i32>(value, value, 2, 2, 2, 2);
}

export function fourth(value: v128): v128 {
  return v128.shuffle<i32>(value, value, 3, 3, 3, 3);
}

export function zipLow(a: v128, b: v128): v128 {
  return v128.shuffle<i32>(a, b, 0, 4, 1, 5);
}

export function zipHigh(a: v128, b: v128): v128 {
  return v128.shuffle<i32>(a, b, 2, 6, 3, 7);
}

export function lowHalves(a: v128, b: v128): v128 {
  return v128.shuffle<i64>(a, b, 0, 2);
}

export function highHalves(a: v128, b: v128): v128 {
  return v128.shuffle<i64>(a, b, 1, 3);
}

/** The least of the four lanes, in each. */
export function least(value: v128): v128 {
  const pairs = f32x4.pmin(value, v128.shuffle<i32>(value, value, 2, 3, 0, 1));
  return f32x4.pmin(pairs, v128.shuffle<i32>(pairs, pairs, 1, 0, 3, 2));
}

/** The greatest of the four lanes, in each. */
export function greatest(value: v128): v128 {
  const pairs = f32x4.pmax(value, v128.shuffle<i32>(value, value, 2, 3, 0, 1));
  return f32x4.pmax(pairs, v128.shuffle<i32>(pairs, pairs, 1, 0, 3, 2));
}

/** All ones in the lanes whose bit is set in `bits`. */
export function laneMask(bits: i32): v128 {
  return i32x4.eq(v128.and(i32x4.splat(bits), i32x4(1, 2, 4, 8)), i32x4(1, 2, 4, 8));
}

/** `base` to the power of `exponent`, within about 1e-4, for a base from 0 to 1 and an exponent from 0. */
export function power(base: v128, exponent: v128): v128 {
  const one = splat(1);
  // base = mantissa × 2^whole, with the mantissa within a factor √2 of 1.
  const bits = clamp(base, splat(1e-30), one);
  const whole = i32x4.shr_s(i32x4.sub(bits, splat(Mathf.SQRT1_2)), 23);
  const mantissa = i32x4.sub(bits, i32x4.shl(whole, 23));
  const t = div(sub(mantissa, one), add(mantissa, one));
  const square = mul(t, t);
  const series = mulAdd(mulAdd(square, splat(0.2), splat(1.0 / 3)), square, one);
  const log2 = mulAdd(mul(t, series), splat(2 * Mathf.LOG2E), f32x4.convert_i32x4_s(whole));

  const scaled = clamp(mul(log2, exponent), splat(-60), splat(0));
  const shift = toInteger(scaled);
  const rest = mul(sub(scaled, f32x4.convert_i32x4_s(shift)), splat(Mathf.LN2));
  const cubic = mulAdd(mulAdd(rest, splat(1.0 / 24), splat(1.0 / 6)), rest, splat(0.5));
  return i32x4.add(mulAdd(mulAdd(cubic, rest, one), rest, one), i32x4.shl(shift, 23));
}
