import { expect, test } from "vitest";
import { RateLimiter } from "./rate-limiter.ts";

test("an account gets a second's worth at once, and then the rate", () => {
  const rate = new RateLimiter(2);
  const moments = [0, 0, 0, 250, 500, 500, 60_000, 60_000, 60_000];
  expect(moments.map((now) => Number(rate.allows("a", now)))).toEqual([1, 1, 0, 0, 1, 0, 1, 1, 0]);
  expect(rate.allows("b", 60_000)).toBe(true);
});
