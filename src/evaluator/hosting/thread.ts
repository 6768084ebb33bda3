import { parentPort, Worker } from "node:worker_threads";
import { messageOf, toErrorReport } from "../../document/error.ts";
import type { CallMessage, Connect } from "./remote.ts";

/** Runs `workers/NAME.node.ts`. What it prints goes to standard error, or with `quiet` nowhere. */
export function connectThread(name: string, quiet: boolean): Connect {
  return (onReply, onExit) => {
    const file = `./${name}-worker.js`;
    const worker = new Worker(new URL(file, import.meta.url), { stdout: true, stderr: true });
    for (const output of [worker.stdout, worker.stderr])
      output.on("data", (text) => quiet || process.stderr.write(text));
    worker.on("message", onReply);
    worker.on("error", (error) => onExit(messageOf(error)));
    worker.on("exit", (status) => onExit(`it exited with status ${status}`));
    return { send: (call) => worker.postMessage(call), kill: () => void worker.terminate() };
  };
}

/** The thread's side: answers a `Remote` with the methods of `api`. */
export function answerCalls(api: object): void {
  parentPort?.on("message", async ({ id, method, args }: CallMessage) => {
    try {
      parentPort?.postMessage({ id, value: await Reflect.apply(Reflect.get(api, method), api, args) });
    } catch (error) {
      parentPort?.postMessage({ id, error: toErrorReport(error) });
    }
  });
}
