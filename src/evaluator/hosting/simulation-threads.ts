import { availableParallelism } from "node:os";
import { BenchwrightError } from "../../document/error.ts";
import { Remote } from "./remote.ts";
import type { SimulationHost } from "./simulation-host.ts";
import { connectThread } from "./thread.ts";

type SimulationThread = Remote<SimulationHost>;

export interface Lease {
  thread: SimulationThread;
  release(): void;
}

interface Slot {
  thread: SimulationThread;
  users: number;
  exclusive: boolean;
  ending?: NodeJS.Timeout;
}

/** An engine's heap ends at 2 GiB. */
const ENVS_PER_THREAD = 32;
/** A WebAssembly heap never shrinks, so memory returns by ending a thread. It waits this long for another user. */
const LINGER_MS = 5000;

/** The threads that load benchmarks and hold envs. They start when needed. */
export class SimulationThreads {
  private slots: Slot[] = [];
  private closed = false;

  constructor(private readonly limitSeconds: number) {}

  get count(): number {
    return this.slots.filter((slot) => slot.thread.alive).length;
  }

  /** An `exclusive` user can neither harm another by stalling its thread, nor be harmed. */
  lease(exclusive: boolean): Lease {
    if (this.closed) throw new BenchwrightError("shutting-down", "The evaluator is shutting down.");
    const slot = this.choose(exclusive);
    clearTimeout(slot.ending);
    slot.users++;
    slot.exclusive = exclusive;
    return {
      thread: slot.thread,
      release() {
        if (--slot.users === 0) slot.ending = setTimeout(() => slot.thread.close(), LINGER_MS).unref();
      },
    };
  }

  async borrow<T>(exclusive: boolean, work: (thread: SimulationThread) => Promise<T>): Promise<T> {
    const { thread, release } = this.lease(exclusive);
    return work(thread).finally(release);
  }

  close(): void {
    this.closed = true;
    for (const { thread } of this.slots) thread.close();
  }

  private choose(exclusive: boolean): Slot {
    this.slots = this.slots.filter((slot) => slot.thread.alive);
    const idle = this.slots.find((slot) => slot.users === 0);
    if (idle) return idle;
    const shared = this.slots.filter((slot) => !slot.exclusive).sort((a, b) => a.users - b.users);
    if (!exclusive && shared.length >= availableParallelism() && shared[0].users < ENVS_PER_THREAD) return shared[0];
    const thread = new Remote<SimulationHost>(connectThread("hosting", true), this.limitSeconds);
    const slot = { thread, users: 0, exclusive };
    this.slots.push(slot);
    return slot;
  }
}
