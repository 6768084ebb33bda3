import type { ChildProcess } from "node:child_process";

const IS_WINDOWS = process.platform === "win32";

/** The options of `spawn` that let `killerOf` reach what the child starts in turn. */
export const OWN_GROUP = { detached: !IS_WINDOWS };

/** Ends the child at once, with the processes that it started. Those also end when it does by itself. */
export function killerOf(child: ChildProcess): () => void {
  let isKilled = false;
  function kill(): void {
    if (isKilled || child.pid === undefined) return;
    isKilled = true;
    try {
      process.kill(IS_WINDOWS ? child.pid : -child.pid, "SIGKILL");
    } catch {
      // It has ended by itself, and left no other process.
    }
  }
  child.on("exit", kill);
  return kill;
}
