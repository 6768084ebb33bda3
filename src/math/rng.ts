import { sha256 } from "@noble/hashes/sha2.js";
import { utf8ToBytes } from "@noble/hashes/utils.js";
import { cos, ln } from "./portable.ts";

/** A whole number from 0. Practice seeds are small; hidden seeds have 128 bits. */
export type Seed = number | bigint;

export interface Rng {
  /** What it was made from, for a benchmark that numbers its starts. */
  readonly seed: bigint;
  /** Uniform in [0, 1). */
  random(): number;
  uniform(low: number, high: number): number;
  normal(mean?: number, deviation?: number): number;
  /** A whole number from 0 to `count` − 1. */
  integer(count: number): number;
}

const TWO_TO_THE_26 = 0x4000000;
const TWO_TO_THE_32 = 0x100000000;
const TWO_TO_THE_53 = 0x20000000000000;

/**
 * SHA-256 in counter mode. A linear generator would be faster, but a first observation reveals its outputs and
 * those can be solved for its seed. Each `stream` of one seed is independent of the others.
 */
export function createRng(seed: Seed, stream = "episode"): Rng {
  let blocks = 0;
  let block = new DataView(new ArrayBuffer(0));
  let offset = 0;

  function random(): number {
    if (offset === block.byteLength) {
      block = new DataView(sha256(utf8ToBytes(`${stream}:${BigInt(seed)}:${blocks++}`)).slice().buffer);
      offset = 0;
    }
    const bits = (block.getUint32(offset) >>> 5) * TWO_TO_THE_26 + (block.getUint32(offset + 4) >>> 6);
    offset += 8;
    return bits / TWO_TO_THE_53;
  }

  return drawingFrom(BigInt(seed), random);
}

/**
 * For the thousands of draws in a picture's noise: xoshiro128**, with a state from `source`. Its outputs give away its
 * later ones, so make a new one for each picture.
 */
export function quickRng(source: Rng): Rng {
  let [a, b, c, d] = [0, 1, 2, 3].map(() => source.integer(TWO_TO_THE_32) | 0);
  const rotated = (bits: number, by: number): number => (bits << by) | (bits >>> (32 - by));
  return drawingFrom(source.seed, () => {
    const output = Math.imul(rotated(Math.imul(b, 5), 7), 9) >>> 0;
    const shifted = b << 9;
    c ^= a;
    d ^= b;
    b ^= c;
    a ^= d;
    c ^= shifted;
    d = rotated(d, 11);
    return output / TWO_TO_THE_32;
  });
}

function drawingFrom(seed: bigint, random: () => number): Rng {
  return {
    seed,
    random,
    uniform: (low, high) => low + (high - low) * random(),
    normal: (mean = 0, deviation = 1) =>
      mean + deviation * Math.sqrt(-2 * ln(1 - random())) * cos(2 * Math.PI * random()),
    integer: (count) => Math.floor(random() * count),
  };
}
