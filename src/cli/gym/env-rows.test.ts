import { expect, onTestFinished, test, vi } from "vitest";
import { stagedEnv } from "../../env/testing/staged-env.ts";
import { EnvRows } from "./env-rows.ts";

const PUSH = Float64Array.of(1);

/** One row of carts that observe their seed. On the clock, a step takes 1 ms and a reset `resetMs`. */
async function rowOf(resetMs: number, { hasMemory = true, badSeed = -1n } = {}) {
  let now = 0;
  const resets: bigint[] = [];
  const make = () =>
    stagedEnv(({ episode, physics }) => ({
      observation: [{ name: "state", size: 2, read: () => [Number(episode.seed), physics.data.qpos[0]] }],
      hooks: [
        {
          beforeStep: () => void now++,
          start() {
            if (episode.seed === badSeed) throw new Error("No start.");
            now += resetMs;
            resets.push(episode.seed);
          },
        },
      ],
    }));
  const rows = new EnvRows([await make()], async () => (hasMemory ? make() : undefined));
  const clock = vi.spyOn(performance, "now").mockImplementation(() => now);
  onTestFinished(() => clock.mockRestore());
  const reset = (seed: bigint, upcoming?: bigint) => rows.reset(0, { seed, options: {}, upcoming });
  reset(1n, 2n);
  const first = rows.step(0, PUSH).observation.state[1];
  expect(rows.hasResetsToPrepare).toBe(false);
  reset(2n, 3n);
  return { rows, reset, resets, first };
}

test("a slow reset is done ahead of time, and disturbs neither the episode under way nor its own", async () => {
  const { rows, reset, resets, first } = await rowOf(50);
  for (const seed of [3n, 4n, 5n]) {
    expect(rows.hasResetsToPrepare).toBe(true);
    await rows.prepare();
    expect([rows.hasResetsToPrepare, resets.at(-1)]).toEqual([false, seed]);
    expect(rows.step(0, PUSH).observation.state).toEqual(Float64Array.of(Number(seed) - 1, first));
    expect(reset(seed, seed + 1n).observation.state).toEqual(Float64Array.of(Number(seed), 0));
  }
  expect(resets).toEqual([1n, 2n, 3n, 4n, 5n]);
});

test("a prepared start is given only once, and only for its own seed without options", async () => {
  const { rows, reset } = await rowOf(50);
  await rows.prepare();
  expect(reset(9n, 3n).observation.state[0]).toBe(9);
  await rows.prepare();
  expect(() => rows.reset(0, { seed: 3n, options: { unknown: 1 }, upcoming: 3n })).toThrow("unknown");
  await rows.prepare();
  reset(3n);
  rows.step(0, PUSH);
  reset(3n);
  expect(rows.env(0).summary().steps).toBe(0);
});

test("a quick reset gets no spare env", async () => {
  expect((await rowOf(2)).rows.hasResetsToPrepare).toBe(false);
});

test("what cannot be prepared is left to the reset", async () => {
  const short = await rowOf(50, { hasMemory: false });
  await short.rows.prepare();
  expect([short.rows.hasResetsToPrepare, short.reset(3n).observation.state[0]]).toEqual([false, 3]);

  const failing = await rowOf(50, { badSeed: 3n });
  await failing.rows.prepare();
  expect(() => failing.reset(3n)).toThrow("No start.");
});
