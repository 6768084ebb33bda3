import { expect, onTestFinished, test, vi } from "vitest";
import { Remote } from "./remote.node.ts";

test("a call that hangs ends the simulator, and fails the calls behind it", async () => {
  vi.useFakeTimers();
  onTestFinished(() => vi.useRealTimers());
  const kill = vi.fn();
  const remote = new Remote(() => ({ send() {}, kill }), 60);
  const codeOf = (method) => remote.call(method).catch((error) => error.code);
  const hung = codeOf("inspect");
  vi.advanceTimersByTime(59_000);
  const behind = codeOf("step");
  expect(kill).not.toHaveBeenCalled();
  vi.advanceTimersByTime(1000);
  expect([await hung, await behind, await codeOf("reset")]).toEqual([
    "time-limit",
    "simulator-stopped",
    "simulator-stopped",
  ]);
  expect([kill.mock.calls.length, remote.alive, vi.getTimerCount()]).toEqual([1, false, 0]);
});

test("waiting behind calls that are answered does not count against the limit", async () => {
  vi.useFakeTimers();
  onTestFinished(() => vi.useRealTimers());
  const inTurn = (onReply) => ({
    send: ({ id }) => setTimeout(onReply, (id + 1) * 50_000, { id, value: id }),
    kill() {},
  });
  const remote = new Remote(inTurn, 60);
  const values = Promise.all([1, 2, 3].map(() => remote.call("open")));
  await vi.runAllTimersAsync();
  expect(await values).toEqual([0, 1, 2]);
});
