import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { CLI } from "./cli.ts";

/** The episodes in the runs under `store`. */
export function storedIn(store: string) {
  const logs = existsSync(store) ? readdirSync(store).map((run) => join(store, run, "episodes.log")) : [];
  return logs.filter(existsSync).reduce((total, log) => total + readFileSync(log, "latin1").split("\n").length - 1, 0);
}

/** Kills the command once `store` has so many episodes. Fails where it ends before that. */
export async function killAfter(
  episodes: number,
  store: string,
  args: string[],
  { cwd, env = {} }: { cwd: string; env?: object },
) {
  const child = spawn(process.execPath, [CLI, ...args], { cwd, env: { ...process.env, ...env }, stdio: "ignore" });
  const closed = once(child, "close");
  while (child.exitCode === null && storedIn(store) < episodes) await sleep(2);
  child.kill("SIGKILL");
  const [status, signal] = await closed;
  if (signal !== "SIGKILL") throw new Error(`It ended with status ${status} before it could be killed.`);
}
