// Both ends of the process that holds a JavaScript adapter. In a thread, native code could print past the evaluator's
// filter, block where it cannot be stopped, or crash the evaluator.
import { fork } from "node:child_process";
import { Worker } from "node:worker_threads";
import { toErrorReport } from "../../document/error.ts";
import { killerOf, OWN_GROUP } from "../../policy/python/process-group.node.ts";
import type { CallMessage, Connect } from "../hosting/remote.ts";
import type { AdapterApi } from "./adapter-api.ts";
import { adapterError } from "./adapter-spaces.ts";

const ENTRY = "./adapter-worker.js";

/** It has a thread of its own, so that even an adapter that spins ends with an evaluator that was killed. */
const WATCHDOG = `const parent = require("node:worker_threads").workerData;
setInterval(() => process.ppid === parent || process.kill(0, "SIGKILL"), 1000);`;

/** What it prints goes to standard error, or with `quiet` nowhere. */
export function connectJavaScript(quiet: boolean): Connect {
  return (onReply, onExit) => {
    const output = quiet ? "ignore" : process.stderr.fd;
    const child = fork(new URL(ENTRY, import.meta.url), [String(process.pid)], {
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

export function answerEvaluator(api: AdapterApi): void {
  new Worker(WATCHDOG, { eval: true, workerData: Number(process.argv[2]) }).unref();
  process.on("disconnect", () => process.kill(0, "SIGKILL"));
  process.on("message", async ({ id, method, args }: CallMessage) => {
    const answer: Promise<unknown> = Reflect.apply(Reflect.get(api, method), api, args);
    const reply = await answer.then(
      (value: unknown) => ({ id, value }),
      (error: unknown) => ({ id, error: toErrorReport(error) }),
    );
    try {
      process.send?.(reply);
    } catch {
      process.send?.({ id, error: toErrorReport(adapterError(`must return plain data from ${method}`)) });
    }
  });
}
