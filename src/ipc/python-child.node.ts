// The other end is src/python/ale_gym/_host.py.
import { spawn } from "node:child_process";
import { fileURLToPath } from "node:url";
import { encodeFrame, frameReader } from "./frames.node.ts";
import type { Connect, ReplyMessage } from "./remote.node.ts";
import { OWN_GROUP, supervise } from "./supervise.node.ts";

/** As seen from dist/node/ or src/ipc/. This `ale_gym` goes before any that is installed, so that both ends agree. */
const PYTHON_PACKAGE = fileURLToPath(new URL(/* @vite-ignore */ "../../src/python/", import.meta.url));

const START =
  "import sys; sys.path = [sys.argv.pop(), *filter(None, sys.path)]; from ale_gym._host import main; main(sys.argv.pop())";

/** Runs BENCHWRIGHT_PYTHON, or else the Python on PATH. What it prints goes to standard error, or with `quiet` nowhere. */
export function connectPython(role: "adapter" | "gymnasium" | "policy", quiet: boolean): Connect {
  return (onReply, onExit) => {
    const program = process.env.BENCHWRIGHT_PYTHON || (process.platform === "win32" ? "python" : "python3");
    // The option spares it the import of Gymnasium.
    const child = spawn(program, ["-u", "-B", "-X", "ale_gym_host", "-c", START, role, PYTHON_PACKAGE], {
      stdio: ["pipe", "pipe", quiet ? "ignore" : "inherit"],
      // Otherwise the order of a set of strings differs between two runs from one seed.
      env: { PYTHONHASHSEED: "0", ...process.env },
      ...OWN_GROUP,
    });
    const kill = supervise(child, "Python", onExit, ". Set BENCHWRIGHT_PYTHON");
    // A write to a process that has died is reported by its exit.
    child.stdin.on("error", () => {});
    const read = frameReader((reply) => onReply(reply as ReplyMessage));
    child.stdout.on("data", (chunk) => {
      try {
        read(chunk);
      } catch {
        onExit("Python sent a reply that cannot be read");
      }
    });
    return { pid: child.pid, send: (call) => void child.stdin.write(encodeFrame(call)), kill };
  };
}
