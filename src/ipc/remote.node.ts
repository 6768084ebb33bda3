import { BenchwrightError, type ErrorReport, fromErrorReport, toErrorReport } from "../core/error.ts";
import { usage } from "./usage.node.ts";

export interface CallMessage {
  id: number;
  method: string;
  args: unknown[];
}

export type ReplyMessage = { id: number; value: unknown } | { id: number; error: ErrorReport };

/** The way to a process. */
interface Link {
  pid?: number;
  send(call: CallMessage): void;
  kill(): void;
}

/** Starts one. It reports each reply, and why it ended if it ends by itself. */
export type Connect = (onReply: (reply: ReplyMessage) => void, onExit: (why: string) => void) => Link;

type Methods<Api> = Record<keyof Api, (...args: never[]) => unknown>;

const TICK_SECONDS = 0.25;

/**
 * Calls into a process that may hang or die. Either fails every call in flight, and ends it. A call's limit counts the time
 * for which the process computes or sleeps, and not the time for which a busy host keeps it waiting.
 */
export class Remote<Api extends Methods<Api>> {
  private readonly link: Link;
  private readonly pending = new Map<number, { method: keyof Api; settle(reply: ReplyMessage): void }>();
  private nextId = 0;
  private ending: ErrorReport | undefined;
  private timer: NodeJS.Timeout | undefined;
  /** Since its last reply, as the calls behind that one were only waiting their turn. */
  private spent: { seconds: number; cpuSeconds?: number } = { seconds: 0 };

  constructor(
    connect: Connect,
    /** For every call, or for each method. */
    private readonly limitSeconds: number | Record<keyof Api, number>,
    /** What messages call it. */
    private readonly name = "The simulator",
  ) {
    this.link = connect(
      (reply) => this.settle(reply),
      (why) => this.close(`stopped: ${why}`),
    );
  }

  get alive(): boolean {
    return this.ending === undefined;
  }

  get isBusy(): boolean {
    return this.pending.size > 0;
  }

  get pid(): number | undefined {
    return this.link.pid;
  }

  call<Name extends keyof Api & string>(
    method: Name,
    ...args: Parameters<Api[Name]>
  ): Promise<Awaited<ReturnType<Api[Name]>>> {
    return new Promise((resolve, reject) => {
      if (this.ending) throw fromErrorReport(this.ending);
      const id = this.nextId++;
      this.link.send({ id, method, args });
      const settle = (reply: ReplyMessage): void =>
        "error" in reply
          ? reject(fromErrorReport(reply.error))
          : resolve(reply.value as Awaited<ReturnType<Api[Name]>>);
      this.pending.set(id, { method, settle });
      this.timer ??= setInterval(() => this.tick(), TICK_SECONDS * 1000);
    });
  }

  close(how = "was closed"): void {
    this.fail(new BenchwrightError("simulator-stopped", `${this.name} ${how}.`));
  }

  /** Ends it. Its calls, in flight and to come, reject with `cause`. */
  fail(cause: unknown): void {
    if (this.ending) return;
    const error = toErrorReport(cause);
    this.ending = error;
    this.link.kill();
    for (const id of this.pending.keys()) this.settle({ id, error });
  }

  private settle(reply: ReplyMessage): void {
    this.pending.get(reply.id)?.settle(reply);
    this.pending.delete(reply.id);
    this.spent = { seconds: 0 };
    if (this.isBusy) return;
    clearInterval(this.timer);
    this.timer = undefined;
  }

  private tick(): void {
    const { pid, spent, limitSeconds } = this;
    const cpuSeconds = pid === undefined ? undefined : usage.cpuSeconds(pid);
    if (pid === undefined || cpuSeconds === undefined || usage.isAsleep(pid)) spent.seconds += TICK_SECONDS;
    else spent.seconds += Math.min(TICK_SECONDS, cpuSeconds - (spent.cpuSeconds ?? cpuSeconds));
    spent.cpuSeconds = cpuSeconds;

    const [[id, { method }]] = this.pending;
    const seconds = typeof limitSeconds === "number" ? limitSeconds : limitSeconds[method];
    if (spent.seconds < seconds) return;
    const late = new BenchwrightError("time-limit", `${this.name} took over ${seconds} s and was stopped.`);
    this.settle({ id, error: toErrorReport(late) });
    this.close("was stopped, since one of its calls took too long");
  }
}
