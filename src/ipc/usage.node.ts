// What another process uses, as the system counts it. Each figure is missing on Windows, and once the process has ended.
import { spawnSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";

interface Usage {
  cpuSeconds(pid: number): number | undefined;
  /** Resident. */
  bytes(pid: number): number | undefined;
  /** Whether it waits of its own accord, and not for a core, for the disk or because it was stopped. */
  isAsleep(pid: number): boolean | undefined;
}

/** Linux's USER_HZ. */
const TICKS_PER_SECOND = 100;
const PS_EVERY_MS = 250;

function unlessEnded<T>(read: (pid: number) => T): (pid: number) => T | undefined {
  return (pid) => {
    try {
      return read(pid);
    } catch {
      return undefined;
    }
  };
}

/** From the state on. The name before it may hold spaces and brackets. */
function readStat(folder: string): string[] {
  const text = readFileSync(`/proc/${folder}/stat`, "latin1");
  return text.slice(text.lastIndexOf(")") + 2).split(" ");
}

export const procUsage: Usage = {
  cpuSeconds: unlessEnded((pid) => {
    const [user, system] = readStat(String(pid)).slice(11, 13).map(Number);
    return (user + system) / TICKS_PER_SECOND;
  }),
  // Pages of files, such as Node's own program, are shared by all, and the system can take them back.
  bytes: unlessEnded((pid) => {
    const lines = readFileSync(`/proc/${pid}/status`, "latin1").matchAll(/^(?:RssAnon|RssShmem|VmSwap):\s*(\d+)/gm);
    return [...lines].reduce((sum, [, kib]) => sum + 1024 * Number(kib), 0);
  }),
  isAsleep: unlessEnded((pid) =>
    readdirSync(`/proc/${pid}/task`).every((id) => readStat(`${pid}/task/${id}`)[0] === "S"),
  ),
};

let listing = { at: -Infinity, rows: new Map<number, { state: string; bytes: number; cpuSeconds: number }>() };

function listProcesses(): typeof listing.rows {
  if (performance.now() - listing.at < PS_EVERY_MS) return listing.rows;
  const { stdout } = spawnSync("ps", ["-A", "-o", "pid=,state=,rss=,time="], { encoding: "utf8" });
  const rows: typeof listing.rows = new Map();
  for (const [, pid, state, kib, days = 0, time] of (stdout ?? "").matchAll(/(\d+) +(\S+) +(\d+) +(?:(\d+)-)?(\S+)/g)) {
    const seconds = time.split(":").reduce((sum, part) => 60 * sum + Number(part), 0);
    rows.set(Number(pid), { state, bytes: 1024 * Number(kib), cpuSeconds: 86_400 * Number(days) + seconds });
  }
  listing = { at: performance.now(), rows };
  return rows;
}

export const psUsage: Usage = {
  cpuSeconds: (pid) => listProcesses().get(pid)?.cpuSeconds,
  bytes: (pid) => listProcesses().get(pid)?.bytes,
  isAsleep(pid) {
    const state = listProcesses().get(pid)?.state;
    return state === undefined ? undefined : /^[SI]/.test(state);
  },
};

const noUsage: Usage = { cpuSeconds: () => undefined, bytes: () => undefined, isAsleep: () => undefined };

export const usage = process.platform === "linux" ? procUsage : process.platform === "win32" ? noUsage : psUsage;
