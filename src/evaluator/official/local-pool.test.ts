import { expect, onTestFinished, test, vi } from "vitest";
import { createLocalPool } from "./local-pool.ts";

test("an episode past its time fails, and the wait for a thread does not count", async () => {
  vi.useFakeTimers();
  onTestFinished(() => vi.useRealTimers());
  const takesItsNumberInSeconds = {
    run: (_, { episode }, signal) =>
      new Promise((resolve, reject) => {
        setTimeout(resolve, episode * 1000, episode);
        signal.onabort = () => reject(signal.reason);
      }),
  };
  const pool = createLocalPool(() => takesItsNumberInSeconds, 1, 10);
  const ends = Promise.all([9, 11, 8].map((episode) => pool.run({}, { episode }).catch((error) => error.code)));
  await vi.runAllTimersAsync();
  expect(await ends).toEqual([9, "time-limit", 8]);
});
