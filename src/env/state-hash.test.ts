import { createHash } from "node:crypto";
import { expect, test } from "vitest";
import { StateHash } from "./state-hash.ts";

const states = [3, 0, 1000, 30, 5000, 1024, 1].map((length) => Float64Array.from({ length }, (_, at) => at / length));
const expected = (parts: Float64Array[]) =>
  parts.reduce((hash, part) => hash.update(part), createHash("sha256")).digest("hex");

test("is SHA-256 of the numbers' bytes, however they fall into batches", () => {
  const hash = new StateHash();
  hash.add(states[0]);
  hash.restart();
  for (const state of states) hash.add(state);
  expect([hash.hex(), hash.hex()]).toEqual([expected(states), expected(states)]);
});

test("goes back to a checkpoint, again and again", () => {
  const hash = new StateHash();
  hash.add(states[0]);
  const restore = hash.checkpoint();
  for (const state of states) {
    hash.add(states[3]);
    restore();
    hash.add(state);
    expect(hash.hex()).toBe(expected([states[0], state]));
  }
});
