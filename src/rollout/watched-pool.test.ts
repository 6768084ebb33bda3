import { afterEach, beforeEach, expect, it, vi } from "vitest";
import { createWatchedPool } from "./watched-pool.ts";

beforeEach(() => vi.useFakeTimers({ toFake: ["setInterval", "clearInterval"] }));
afterEach(() => vi.useRealTimers());

/** Runs one job on a worker that reports each stage and then takes so many seconds. Gives the fault that it ends in. */
async function faultAfter(stages, kind = "script") {
  async function send({ job, port }, signal) {
    if (job.forfeit) return { value: job.forfeit.code };
    for (const [stage, seconds] of stages) {
      port.postMessage({ stage });
      // Notes arrive in order, so an answer to the next one shows that this one was read.
      await new Promise((resolve) => {
        port.onmessage = resolve;
        port.postMessage({ needs: "setup" });
      });
      vi.advanceTimersByTime(seconds * 1000);
      signal.throwIfAborted();
    }
    return { value: "none" };
  }
  return createWatchedPool({ size: 1, send, close: async () => {} }).run({ policy: { kind, entry: "p.ts" } }, {});
}

it.each([
  [
    "a long episode that keeps moving",
    [
      ["loading", 29],
      [0, 29],
      [100, 29],
      [200, 29],
    ],
    "none",
  ],
  [
    "one long silence",
    [
      [0, 1],
      [500, 30],
    ],
    "policy-timeout",
  ],
  [
    "a shorter stall at every step",
    [
      [0, 20],
      [1, 20],
    ],
    "policy-timeout",
  ],
])("judges %s", async (_, stages, fault) => {
  expect(await faultAfter(stages)).toBe(fault);
  expect(vi.getTimerCount()).toBe(0);
});

it("fails the run where a policy stalls as it loads", async () => {
  await expect(faultAfter([["loading", 30]])).rejects.toMatchObject({
    code: "bad-policy",
    message: "p.ts did not load in 30 s.",
  });
});

it("leaves our own policies alone", async () => {
  expect(await faultAfter([[0, 1000]], "planner")).toBe("none");
});

it("fails the run where a worker dies", async () => {
  const pool = createWatchedPool({ size: 1, send: () => Promise.reject(new Error("exit 1")), close: async () => {} });
  await expect(pool.run({ policy: { kind: "zero" } }, {})).rejects.toMatchObject({ code: "worker-lost" });
});
