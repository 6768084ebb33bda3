import { BenchwrightError, type ErrorReport, fromErrorReport, toErrorReport } from "../../document/error.ts";

export interface CallMessage {
  id: number;
  method: string;
  args: unknown[];
}

export type ReplyMessage = { id: number; value: unknown } | { id: number; error: ErrorReport };

/** The way to a process. */
interface Link {
  send(call: CallMessage): void;
  kill(): void;
}

/** Starts one. It reports each reply, and why it ended if it ends by itself. */
export type Connect = (onReply: (reply: ReplyMessage) => void, onExit: (why: string) => void) => Link;

type Methods<Api> = Record<keyof Api, (...args: never[]) => unknown>;

/** Calls into a process that may hang or die. Either fails every call in flight, and ends it. */
export class Remote<Api extends Methods<Api>> {
  private readonly link: Link;
  private readonly pending = new Map<number, { timer: NodeJS.Timeout; settle(reply: ReplyMessage): void }>();
  private nextId = 0;
  private ending: ErrorReport | undefined;

  constructor(
    connect: Connect,
    private readonly limitSeconds: number,
  ) {
    this.link = connect(
      (reply) => {
        this.pending.get(reply.id)?.settle(reply);
        // The calls behind it were only waiting their turn.
        for (const { timer } of this.pending.values()) timer.refresh();
      },
      (why) => this.close(`The simulator stopped: ${why}.`),
    );
  }

  get alive(): boolean {
    return this.ending === undefined;
  }

  call<Name extends keyof Api & string>(
    method: Name,
    ...args: Parameters<Api[Name]>
  ): Promise<Awaited<ReturnType<Api[Name]>>> {
    return new Promise((resolve, reject) => {
      if (this.ending) throw fromErrorReport(this.ending);
      const id = this.nextId++;
      this.link.send({ id, method, args });
      const timer = setTimeout(() => {
        reject(new BenchwrightError("time-limit", `The simulator took over ${this.limitSeconds} s and was stopped.`));
        this.close("The simulator was stopped, since one of its calls took too long.");
      }, this.limitSeconds * 1000);
      const settle = (reply: ReplyMessage): void => {
        clearTimeout(timer);
        this.pending.delete(id);
        if ("error" in reply) reject(fromErrorReport(reply.error));
        else resolve(reply.value as Awaited<ReturnType<Api[Name]>>);
      };
      this.pending.set(id, { timer, settle });
    });
  }

  close(message = "The simulator was closed."): void {
    if (this.ending) return;
    const error = toErrorReport(new BenchwrightError("simulator-stopped", message));
    this.ending = error;
    this.link.kill();
    for (const [id, { settle }] of this.pending) settle({ id, error });
  }
}
