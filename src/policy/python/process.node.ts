// The other end is src/python/ale_gym/_host.py.
import { spawn } from "node:child_process";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";
import type { ErrorReport } from "../../document/error.ts";
import { isRecord } from "../../document/values.ts";
import { killerOf, OWN_GROUP } from "./process-group.node.ts";

export type PythonReply = { id: number; value: unknown } | { id: number; error: ErrorReport };

export interface PythonProcess {
  send(call: { id: number; method: string; args: unknown[] }): void;
  /** Ends it at once, with the processes that it started. */
  kill(): void;
}

interface PythonOptions {
  role: "adapter" | "gymnasium" | "policy";
  /** Drops what it prints, which otherwise goes to standard error. */
  quiet: boolean;
  onReply(reply: PythonReply): void;
  onExit(why: string): void;
}

/** As seen from dist/node/. This copy of `ale_gym` goes before any that is installed, so that both ends agree. */
const PYTHON_PACKAGE = fileURLToPath(new URL(/* @vite-ignore */ "../../src/python/", import.meta.url));

const START =
  "import sys; sys.path = [sys.argv.pop(), *filter(None, sys.path)]; from ale_gym._host import main; main(sys.argv.pop())";

function tag(_: string, value: unknown): unknown {
  if (typeof value === "bigint") return { __int__: String(value) };
  if (typeof value === "number" && !Number.isFinite(value)) return { __float__: String(value) };
  if (!ArrayBuffer.isView(value)) return value;
  return { __doubles__: Buffer.from(new Float64Array(value as Float64Array).buffer).toString("base64") };
}

function untag(_: string, value: unknown): unknown {
  if (!isRecord(value)) return value;
  const bytesOf = (text: string): Uint8Array => new Uint8Array(Buffer.from(text, "base64"));
  if (typeof value.__bytes__ === "string") return bytesOf(value.__bytes__);
  if (typeof value.__doubles__ === "string") return new Float64Array(bytesOf(value.__doubles__).buffer);
  if (typeof value.__int__ === "string") return BigInt(value.__int__);
  return typeof value.__float__ === "string" ? Number(value.__float__) : value;
}

/** Starts the Python of BENCHWRIGHT_PYTHON, or else that on PATH. */
export function startPython({ role, quiet, onReply, onExit }: PythonOptions): PythonProcess {
  const program = process.env.BENCHWRIGHT_PYTHON || (process.platform === "win32" ? "python" : "python3");
  const child = spawn(program, ["-u", "-B", "-c", START, role, PYTHON_PACKAGE], {
    stdio: ["pipe", "pipe", quiet ? "ignore" : "inherit"],
    // Otherwise the order of a set of strings differs between two runs from one seed.
    env: { PYTHONHASHSEED: "0", ...process.env },
    ...OWN_GROUP,
  });
  const kill = killerOf(child);

  function end(why: string): void {
    kill();
    onExit(why);
  }

  child.on("error", ({ message }) => end(`${program} cannot be started (${message}). Set BENCHWRIGHT_PYTHON`));
  child.on("exit", (status, signal) => end(`Python ended with ${signal ?? `status ${status}`}`));
  // A write to a process that has died is reported by its exit.
  child.stdin.on("error", () => {});
  createInterface({ input: child.stdout }).on("line", (line) => {
    // A wrapper script or a site hook may print before the host takes over the output.
    if (!line.startsWith('{"id": ')) return;
    try {
      onReply(JSON.parse(line, untag));
    } catch {
      end("Python sent a reply that cannot be read");
    }
  });
  return { send: (call) => void child.stdin.write(`${JSON.stringify(call, tag)}\n`), kill };
}
