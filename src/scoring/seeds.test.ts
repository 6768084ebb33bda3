import { createHmac } from "node:crypto";
import { expect, test } from "vitest";
import { createRng } from "../math/rng.ts";
import { hiddenSeed, seedCommitment, seedKey } from "./seeds.ts";

test("a seed is the front of an HMAC, as docs/scoring.md says", () => {
  const key = createHmac("sha256", "secret").update("set:batch").digest("hex");
  const digits = createHmac("sha256", key).update("2:7").digest("hex");
  expect(seedKey("secret", "set")).toBe(key);
  expect(hiddenSeed(key, 2, 7)).toBe(BigInt(`0x${digits.slice(0, 32)}`));
  expect(hiddenSeed(key, 2, 7, 32)).toBe(BigInt(`0x${digits.slice(0, 8)}`));
});

test("secrets, sets, sessions, scenarios and episodes all have seeds of their own", () => {
  const keys = [
    seedKey("a", "x"),
    seedKey("b", "x"),
    seedKey("a", "y"),
    seedKey("a", "x", "1"),
    seedKey("a", "x", "2"),
  ];
  const seeds = keys.flatMap((key) => [hiddenSeed(key, 0, 0), hiddenSeed(key, 0, 1), hiddenSeed(key, 1, 0)]);
  expect(new Set(seeds).size).toBe(15);
  expect(new Set([...keys, ...keys.map(seedCommitment)]).size).toBe(10);
});

test("each of the 128 bits reaches the generator", () => {
  const seed = hiddenSeed("key", 0, 0);
  const flipped = Array.from({ length: 128 }, (_, bit) => seed ^ (1n << BigInt(bit)));
  expect(new Set([seed, ...flipped].map((each) => createRng(each).random())).size).toBe(129);
});
