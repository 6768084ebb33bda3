// Both ends of a process that holds simulators, episodes or a JavaScript adapter. In a thread, native code could print past the
// evaluator's filter, block where it cannot be stopped, or crash the evaluator, and malloc keeps much of what it frees.
import { fork } from "node:child_process";
import { Worker } from "node:worker_threads";
import { toErrorReport } from "../core/error.ts";
import type { CallMessage, Connect, ReplyMessage } from "./remote.node.ts";
import { OWN_GROUP, supervise } from "./supervise.node.ts";

/** It has a thread of its own, so that even a process that spins ends with a parent that was killed. */
const WATCHDOG = `const parent = require("node:worker_threads").workerData;
setInterval(() => process.ppid === parent || process.kill(0, "SIGKILL"), 1000);`;

/** Milliseconds for which a reply waits for those of the calls that came with it. */
const LONGEST_WAIT = 5;

/**
 * Empties `messages` into one crossing, since each crossing costs as much as a control step. `send` throws for what
 * cannot cross, and only the messages that are to blame are then held back.
 */
function sendTogether<Message>(
  messages: Message[],
  send: (messages: Message[]) => void,
  onUnsendable: (message: Message, error: unknown) => void,
): void {
  const taken = messages.splice(0);
  try {
    if (taken.length > 0) send(taken);
  } catch (error) {
    if (taken.length === 1) onUnsendable(taken[0], error);
    else for (const message of taken) sendTogether([message], send, onUnsendable);
  }
}

/** Files arrive as views into one message, and a reader may take a file's whole buffer for the file. */
export function withOwnBuffers(files: ReadonlyMap<string, Uint8Array>): Map<string, Uint8Array> {
  return new Map([...files].map(([path, bytes]) => [path, new Uint8Array(bytes)]));
}

/** Runs `workers/NAME.node.ts`. What it prints goes to standard error, or with `quiet` nowhere. */
export function connectNode(name: string, quiet: boolean): Connect {
  return (onReply, onExit) => {
    const file = `./${name}-worker.js`;
    const output = quiet ? "ignore" : process.stderr.fd;
    const child = fork(new URL(file, import.meta.url), [String(process.pid)], {
      ...OWN_GROUP,
      stdio: ["ignore", output, output, "ipc"],
      serialization: "advanced",
      execArgv: [],
    });
    const kill = supervise(child, "it", onExit);
    child.on("message", (replies: ReplyMessage[]) => {
      for (const reply of replies) onReply(reply);
    });
    const waiting: CallMessage[] = [];
    const flush = (): void =>
      sendTogether(
        waiting,
        // A call to a process that has died is reported by its exit.
        (calls) => child.send(calls, () => {}),
        ({ id }, error) => onReply({ id, error: toErrorReport(error) }),
      );
    return {
      pid: child.pid,
      send(call) {
        if (waiting.push(call) === 1) setImmediate(flush);
      },
      kill,
    };
  };
}

/** Ends this process's group within a second of the end of `parent`. */
export function endWithParent(parent: number): void {
  new Worker(WATCHDOG, { eval: true, workerData: parent }).unref();
}

/** The process's side: answers a `Remote` with the methods of `api`. `unsendable` explains a reply that cannot cross. */
export function answerCalls(api: object, unsendable?: (method: string) => Error): void {
  endWithParent(Number(process.argv[2]));
  process.on("disconnect", () => process.kill(0, "SIGKILL"));
  // A service manager signals every process, but the evaluator ends this one once its calls in flight are answered.
  process.on("SIGTERM", () => {});

  const answered: { method: string; reply: ReplyMessage }[] = [];
  const flush = (): void =>
    sendTogether(
      answered,
      (answers) => process.send?.(answers.map(({ reply }) => reply)),
      ({ method, reply }, error) =>
        process.send?.([{ id: reply.id, error: toErrorReport(unsendable?.(method) ?? error) }]),
    );

  async function answer({ id, method, args }: CallMessage): Promise<void> {
    let isLate = false;
    try {
      const value = Reflect.apply(Reflect.get(api, method), api, args);
      isLate = value instanceof Promise;
      answered.push({ method, reply: { id, value: isLate ? await value : value } });
    } catch (error) {
      answered.push({ method, reply: { id, error: toErrorReport(error) } });
    }
    if (isLate) flush();
  }

  process.on("message", (calls: CallMessage[]) => {
    const deadline = performance.now() + LONGEST_WAIT;
    for (const call of calls) {
      void answer(call);
      if (performance.now() > deadline) flush();
    }
    flush();
  });
}
