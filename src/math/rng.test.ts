import { createHash } from "node:crypto";
import { expect, test } from "vitest";
import { createRng } from "./rng.ts";

test("its numbers are the bits of SHA-256 over stream, seed and counter, which stored results rely on", () => {
  const seed = (1n << 127n) + 5n;
  const expected = [0, 1].flatMap((counter) => {
    const block = createHash("sha256").update(`episode:${seed}:${counter}`).digest();
    return [0, 8, 16, 24].map(
      (at) => ((block.readUInt32BE(at) >>> 5) * 2 ** 26 + (block.readUInt32BE(at + 4) >>> 6)) / 2 ** 53,
    );
  });
  const rng = createRng(seed);
  expect(expected.map(() => rng.random())).toEqual(expected);
});

test("a number and a BigInt are the same seed, and streams differ", () => {
  expect(createRng(7).random()).toBe(createRng(7n).random());
  expect(createRng(7, "policy").random()).not.toBe(createRng(7).random());
});
