import { setImmediate as turn } from "node:timers/promises";
import { expect, test } from "vitest";
import { scheduleEpisodes } from "./scheduler.ts";

const setup = { plan: { scenarios: [{}, {}] } };
const schedule = { episodes: 3, hidden: true, seedOf: (scenario, episode) => 10 * scenario + episode };

test("plays each episode that is not done, once, and no faster than the sink takes them", async () => {
  const seeds = [];
  let [held, most] = [0, 0];
  async function run(_, { seed }) {
    most = Math.max(most, ++held);
    return { outcome: seed };
  }
  async function sink(_, { outcome }) {
    await turn();
    held--;
    seeds.push(outcome);
  }
  const done = [
    { scenario: 0, episode: 1 },
    { scenario: 1, episode: 0 },
  ];
  await scheduleEpisodes({ size: 2, run }, setup, { ...schedule, done, sink });
  expect(seeds).toEqual([0, 2, 11, 12]);
  expect(most).toBe(2);
});

test.each(["pool", "sink", "signal"])(
  "a failure of the %s stops the episodes in play, and sinks no more",
  async (cause) => {
    const cancel = new AbortController();
    const failure = new Error(cause);
    const [signals, sunk] = [[], []];
    async function run(_, { seed }, signal) {
      signals.push(signal);
      if (seed > 0) await turn();
      else if (cause === "pool") throw failure;
      else if (cause === "signal") cancel.abort(failure);
      return {};
    }
    function sink({ seed }) {
      if (seed === 0) throw failure;
      sunk.push(seed);
    }
    const running = scheduleEpisodes({ size: 2, run }, setup, { ...schedule, sink, signal: cancel.signal });
    await expect(running).rejects.toThrow(cause);
    await turn();
    expect(signals.map(({ aborted }) => aborted)).toEqual(cause === "signal" ? [true] : [true, true]);
    expect(sunk).toEqual([]);
  },
);
