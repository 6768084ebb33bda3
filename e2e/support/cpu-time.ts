import { setTimeout as sleep } from "node:timers/promises";
import { vi } from "vitest";

/** Counts the episodes that threads have reported to be at their first step. */
export function watchFirstSteps() {
  let count = 0;
  const Channel = MessageChannel;
  vi.stubGlobal(
    "MessageChannel",
    class extends Channel {
      constructor() {
        super();
        this.port1.addEventListener("message", ({ data }) => (count += Number(data.phase === 0)));
      }
    },
  );
  return async (wanted: number) => {
    while (count < wanted) await sleep(20);
    vi.unstubAllGlobals();
  };
}

/** Makes 31 s pass on fake timers, and as many on each thread's CPU clock. */
export function spendCpuTime() {
  const clock = vi.spyOn(process, "cpuUsage");
  clock.mockImplementation(() => ({ user: 1e9 * clock.mock.calls.length, system: 0 }));
  vi.advanceTimersByTime(31_000);
  clock.mockRestore();
}
