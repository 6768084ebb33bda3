import { afterEach, beforeEach, expect, it, vi } from "vitest";
import { MIB, resolveLimits } from "../limits.ts";
import { MemoryBudget } from "./memory-budget.ts";

beforeEach(() => vi.useFakeTimers());
afterEach(() => vi.useRealTimers());

/** 900 MiB for processes, and a share of 500. Each is an account, a use and a size in MiB. */
function budgetWith(...processes) {
  const ended = [];
  const budget = new MemoryBudget(
    { memory_mib: 1000, submitter_memory_mib: 500 },
    (pid) => processes[pid][2] * MIB,
    () => 0,
  );
  for (const [pid, [account, use]] of processes.entries()) {
    const process = {
      pid,
      alive: true,
      isBusy: true,
      fail({ code }) {
        process.alive = false;
        ended.push([pid, code]);
      },
    };
    budget.track(process, account, use);
  }
  vi.advanceTimersByTime(1000);
  return { budget, ended };
}

// biome-ignore format: A line for each case.
it.each([
  ["nothing within the shares", [["ada", "session", 400], ["bob", "session", 400]], []],
  ["what is too large by itself", [["ada", "loading", 600], ["bob", "idle", 100]], [[0, "memory-limit"]]],
  ["anything before a session, so that growing buys no free try", [["ada", "practice", 300], ["ada", "session", 300]], [[0, "memory-full"]]],
  ["the newest, and no more than it must", [["ada", "episode", 200], ["ada", "episode", 200], ["ada", "episode", 200]], [[2, "memory-full"]]],
  ["the largest holder's, past the budget", [["ada", "session", 450], ["bob", "practice", 300], ["eve", "session", 200]], [[0, "memory-full"]]],
  ["a newcomer's loading before that", [["ada", "session", 450], ["bob", "practice", 300], ["eve", "loading", 200]], [[2, "memory-full"]]],
  ["anybody's episode before that", [["ada", "session", 450], ["bob", "practice", 300], ["eve", "episode", 200]], [[2, "memory-full"]]],
  ["an idle process before that", [["ada", "session", 450], ["bob", "practice", 300], ["eve", "idle", 200]], [[2, "memory-full"]]],
  ["nothing of the operator's, who has no share", [["harness", "practice", 800]], []],
])("ends %s", (_, processes, expected) => {
  expect(budgetWith(...processes).ended).toEqual(expected);
});

it("makes room for a newcomer from a larger holder's episodes, but from nobody's envs", () => {
  const { budget, ended } = budgetWith(["ada", "episode", 220], ["ada", "episode", 220], ["bob", "practice", 440]);
  expect(budget.makeRoom("eve", 100 * MIB)).toBeUndefined();
  expect(budget.makeRoom("eve", 300 * MIB).code).toBe("memory-full");
  expect(ended).toEqual([[1, "memory-full"]]);
});

it("has a submitter's own batch give way to their env, but not to more of their episodes", () => {
  const { budget, ended } = budgetWith(["ada", "episode", 220], ["ada", "episode", 220]);
  expect([budget.makeRoom("ada", 220 * MIB).code, ended]).toEqual(["memory-full", []]);
  budget.admit("ada", 220 * MIB);
  expect(ended).toEqual([[1, "memory-full"]]);
});

it("counts messages against the share, but lets small ones through", () => {
  const { budget } = budgetWith(["ada", "session", 499]);
  budget.hold("ada", 2 * MIB)();
  expect(() => budget.hold("ada", 20 * MIB)).toThrow("499 MiB of your 500");
  const release = budget.hold("bob", 300 * MIB);
  expect(() => budget.hold("bob", 300 * MIB)).toThrow("300 MiB of your 500");
  release();
  budget.hold("bob", 300 * MIB);
});

it("takes the share from the budget unless it is set", () => {
  const shareOf = (given) => resolveLimits(given).submitter_memory_mib;
  expect([1000, 6000, 40_000].map((memory_mib) => shareOf({ memory_mib }))).toEqual([500, 2048, 10_000]);
  expect(shareOf({ memory_mib: 1000, submitter_memory_mib: 900 })).toBe(900);
});
