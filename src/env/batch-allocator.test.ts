import { expect, test } from "vitest";
import { batchAllocator } from "./batch-allocator.ts";

test.each([0, 3, 100_000])("no item of %i numbers is given twice, and large ones are not made ahead", (size) => {
  let made = 0;
  const next = batchAllocator(() => made++, size);
  expect(new Set(Array.from({ length: 50 }, next)).size).toBe(50);
  expect((made - 50) * size).toBeLessThan(5000);
});
