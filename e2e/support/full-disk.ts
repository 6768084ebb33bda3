import { execFileSync } from "node:child_process";

/** Makes each write of a child process to a file fail, as on a full disk, or succeed again. It needs Linux, but no root. */
export function refuseWrites(pid: number, isRefused: boolean) {
  execFileSync("prlimit", ["--pid", String(pid), `--fsize=${isRefused ? 0 : "unlimited"}:`]);
}
