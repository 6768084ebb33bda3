import { expect, onTestFinished, test, vi } from "vitest";
import { Pacer } from "./pacer.ts";

test("holds slow work to a quarter of the time, and forgives a slow first turn", async () => {
  vi.useFakeTimers({ toFake: ["performance"] });
  onTestFinished(() => void vi.useRealTimers());
  const pacer = new Pacer();
  const rests = [];
  for (const ms of [2000, 50, 50]) {
    await pacer.run(async () => vi.advanceTimersByTime(ms));
    const end = performance.now();
    while (!pacer.isDue) vi.advanceTimersByTime(10);
    rests.push(performance.now() - end);
  }
  expect(rests).toEqual([0, 150, 150]);
});
