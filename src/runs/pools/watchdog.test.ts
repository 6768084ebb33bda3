import { afterEach, beforeEach, expect, it, vi } from "vitest";
import { runWatched } from "./port-worker.ts";
import { watchEpisode } from "./watchdog.ts";

beforeEach(() => vi.useFakeTimers({ toFake: ["setInterval", "clearInterval", "Date"] }));
afterEach(() => vi.useRealTimers());

/**
 * Runs one job on a worker that gets `share` of a core, or has no clock. It reports each phase and then takes so many
 * seconds. Gives the fault that it ends in.
 */
function faultAfter(phases, { kind = "script", share = 1, episodeSeconds = undefined } = {}) {
  async function play(job, watch) {
    if (job.forfeit) return job.forfeit.code;
    vi.advanceTimersByTime(100_000);
    watch.start(share ? () => (share * Date.now()) / 1000 : undefined);
    for (const [phase, seconds] of phases) {
      watch.feed(phase);
      vi.advanceTimersByTime(seconds * 1000);
      watch.signal.throwIfAborted();
    }
    return "none";
  }
  return watchEpisode(play, { policy: { kind, entry: "p.ts" }, episodeSeconds }, {});
}

// biome-ignore format: A line for each case.
it.each([
  ["a long episode that keeps moving", [["loading", 29], [0, 29], [100, 29], [200, 29]], 1, "none"],
  ["one long silence", [[0, 1], [500, 31]], 1, "policy-timeout"],
  ["a shorter stall at every step", [[0, 20], [1, 20]], 1, "policy-timeout"],
  ["the same on a busy host", [["loading", 900], [0, 200], [1, 200]], 1 / 32, "none"],
  ["a policy that passes its CPU time on a busy host", [[0, 1000]], 1 / 32, "policy-timeout"],
])("judges %s", async (_, phases, share, fault) => {
  expect(await faultAfter(phases, { share })).toBe(fault);
  expect(vi.getTimerCount()).toBe(0);
});

it("fails the run where a policy stalls as it loads", async () => {
  await expect(faultAfter([["loading", 31]])).rejects.toMatchObject({
    code: "bad-policy",
    message: "p.ts did not load in 30 s of CPU time.",
  });
});

it("gives no score, and not a lower one, where a policy stalls and there is no CPU clock", async () => {
  expect(await faultAfter([[0, 119]], { share: 0 })).toBe("none");
  await expect(faultAfter([[0, 120]], { share: 0 })).rejects.toMatchObject({ code: "time-limit" });
});

it("leaves our own policies alone", async () => {
  expect(await faultAfter([[0, 1000]], { kind: "planner" })).toBe("none");
});

it("fails the run where a worker dies", async () => {
  const send = () => Promise.reject(new Error("exit 1"));
  await expect(runWatched(send, { policy: { kind: "zero" } }, {})).rejects.toMatchObject({ code: "worker-lost" });
});

it.each([
  [9, 1, "none"],
  [11, 1, "time-limit"],
  [36, 1 / 4, "none"],
])(
  "ends an episode of %i s on %f of a core as %s under a limit of 10, whatever it waited for a worker",
  async (seconds, share, ending) => {
    const playing = faultAfter([[0, seconds]], { kind: "zero", share, episodeSeconds: 10 });
    expect(await playing.catch(({ code }) => code)).toBe(ending);
    expect(vi.getTimerCount()).toBe(0);
  },
);
