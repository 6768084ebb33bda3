import type { ChildProcess } from "node:child_process";

const IS_WINDOWS = process.platform === "win32";

/** The options of `spawn` that let `supervise` reach what the child starts in turn. */
export const OWN_GROUP = { detached: !IS_WINDOWS };

/**
 * Reports why the child ended, and gives a function that ends it at once with the processes that it started. Those
 * also end when it does by itself.
 */
export function supervise(child: ChildProcess, name: string, onExit: (why: string) => void, remedy = ""): () => void {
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
  child.on("error", ({ message }) => onExit(`${child.spawnfile} cannot be started (${message})${remedy}`));
  child.on("exit", (status, signal) => {
    kill();
    onExit(`${name} ended with ${signal ?? `status ${status}`}`);
  });
  return kill;
}
