// Both ends of a process that holds simulators or a JavaScript adapter. In a thread, native code could print past the
// evaluator's filter, block where it cannot be stopped, or crash the evaluator, and malloc keeps much of what it frees.
import { fork } from "node:child_process";
import { Worker } from "node:worker_threads";
import { toErrorReport } from "../../document/error.ts";
import { killerOf, OWN_GROUP } from "../../policy/python/process-group.node.ts";
import type { CallMessage, Connect } from "./remote.ts";

/** It has a thread of its own, so that even a process that spins ends with an evaluator that was killed. */
const WATCHDOG = `const parent = require("node:worker_threads").workerData;
setInterval(() => process.ppid === parent || process.kill(0, "SIGKILL"), 1000);`;

/** Runs `workers/NAME.node.ts`. What it prints goes to standard error, or with `quiet` nowhere. */
export function connectProcess(name: string, quiet: boolean): Connect {
  return (onReply, onExit) => {
    const file = `./${name}-worker.js`;
    const output = quiet ? "ignore" : process.stderr.fd;
    const child = fork(new URL(file, import.meta.url), [String(process.pid)], {
      ...OWN_GROUP,
      stdio: ["ignore", output, output, "ipc"],
      serialization: "advanced",
      execArgv: [],
    });
    const kill = killerOf(child);
    child.on("message", onReply);
    child.on("error", ({ message }) => onExit(`Node cannot be started (${message})`));
    child.on("exit", (status, signal) => onExit(`it ended with ${signal ?? `status ${status}`}`));
    // A call to a process that has died is reported by its exit.
    return { send: (call) => void child.send(call, () => {}), kill };
  };
}

/** The process's side: answers a `Remote` with the methods of `api`. `unsendable` explains a reply that cannot cross. */
export function answerCalls(api: object, unsendable?: (method: string) => Error): void {
  new Worker(WATCHDOG, { eval: true, workerData: Number(process.argv[2]) }).unref();
  process.on("disconnect", () => process.kill(0, "SIGKILL"));
  // A service manager signals every process, but the evaluator ends this one once its calls in flight are answered.
  process.on("SIGTERM", () => {});
  process.on("message", async ({ id, method, args }: CallMessage) => {
    let reply: object;
    try {
      reply = { id, value: await Reflect.apply(Reflect.get(api, method), api, args) };
    } catch (error) {
      reply = { id, error: toErrorReport(error) };
    }
    try {
      process.send?.(reply);
    } catch (error) {
      process.send?.({ id, error: toErrorReport(unsendable?.(method) ?? error) });
    }
  });
}
