import { afterEach, beforeEach, expect, it, vi } from "vitest";
import { PacedCalls } from "./paced-calls.ts";
import { Turns } from "./turns.ts";

beforeEach(() => vi.useFakeTimers());
afterEach(() => vi.useRealTimers());

const sleep = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

/** Each loop is an account, the length of its turns, and a way to take one. Gives each account's time over a minute. */
async function timeOf(loops) {
  const used = {};
  let isOver = false;
  for (const [account, ms, take] of loops) {
    void (async () => {
      while (!isOver) {
        await take(() => sleep(ms));
        used[account] = (used[account] ?? 0) + ms;
      }
    })();
  }
  await vi.advanceTimersByTimeAsync(60_000);
  isOver = true;
  return used;
}

it("shares cores by time, however many turns an account asks for and however long they are", async () => {
  const turns = new Turns(2);
  const loops = (account, count, ms) =>
    Array(count).fill([account, ms, (work) => turns.take({ account, rank: 0 }, work)]);
  const { ada, bob } = await timeOf([...loops("ada", 8, 200), ...loops("bob", 2, 20)]);
  expect(ada / bob).toBeCloseTo(1, 0);
  expect((ada + bob) / 120_000).toBeCloseTo(1, 1);
});

it("shares them likewise between sixteen busy sessions and one", async () => {
  const turns = new Turns(1);
  const session = (account) => {
    const paced = new PacedCalls(turns, account);
    return [account, 20, (work) => paced.run(work)];
  };
  const { ada, bob } = await timeOf([...Array.from({ length: 16 }, () => session("ada")), session("bob")]);
  expect(ada / bob).toBeCloseTo(1, 0);
});

it("lets another account pass a turn that does not end, but not the same one", async () => {
  const turns = new Turns(1);
  const started = [];
  for (const account of ["ada", "ada", "bob"]) {
    void turns.take({ account, rank: 0 }, () => new Promise(() => started.push(account)));
    await vi.advanceTimersByTimeAsync(400);
  }
  expect(started).toEqual(["ada", "bob"]);
});
