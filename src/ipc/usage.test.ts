import { spawn } from "node:child_process";
import { once } from "node:events";
import { expect, onTestFinished, test, vi } from "vitest";
import { psUsage, usage } from "./usage.node.ts";

const PROGRAM = `globalThis.kept = Buffer.alloc(200e6, 1);
while (process.cpuUsage().user < 1.1e6);
console.log("ready");
setInterval(() => {}, 1e6);`;

test("tells what a process has used, and a sleeping one from one that was stopped", async () => {
  const child = spawn(process.execPath, ["-e", PROGRAM]);
  onTestFinished(() => void child.kill("SIGKILL"));
  await once(child.stdout, "data");
  const eventually = (check) => vi.waitFor(check, 20_000);
  for (const reader of [usage, psUsage]) {
    expect(reader.cpuSeconds(child.pid)).toSatisfy((seconds) => seconds >= 1 && seconds < 20);
    expect(reader.bytes(child.pid)).toSatisfy((bytes) => bytes > 200e6 && bytes < 300e6);
    await eventually(() => expect(reader.isAsleep(child.pid)).toBe(true));
  }
  child.kill("SIGSTOP");
  await eventually(() => expect([usage, psUsage].map((reader) => reader.isAsleep(child.pid))).toEqual([false, false]));
}, 60_000);
