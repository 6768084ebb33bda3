import { Session } from "node:inspector";
import { availableParallelism } from "node:os";
import { BenchwrightError } from "../../document/error.ts";
import { connectProcess } from "./process.ts";
import { Remote } from "./remote.ts";
import type { SimulationHost } from "./simulation-host.ts";

export type Simulator = Remote<SimulationHost>;

export interface Lease {
  simulator: Simulator;
  release(): void;
}

interface Slot {
  simulator: Simulator;
  users: number;
  exclusive: boolean;
  ending?: NodeJS.Timeout;
}

/** An engine's heap ends at 2 GiB. */
const ENVS_PER_PROCESS = 32;
/** A WebAssembly heap never shrinks, so memory returns by ending a process. It waits this long for another user. */
const LINGER_MS = 5000;

/** V8 keeps the heap that a burst of calls grew, until it is told that memory is short. The inspector opens no port. */
function shrinkHeap(): void {
  const session = new Session();
  session.connect();
  // Disconnecting inside the callback would free the session while it is in use.
  session.post("HeapProfiler.collectGarbage", () => setImmediate(() => session.disconnect()));
}

/** The processes that load benchmarks and hold envs. They start when needed. */
export class Simulators {
  private slots: Slot[] = [];
  private closed = false;

  constructor(private readonly limitSeconds: number) {}

  get count(): number {
    return this.slots.filter((slot) => slot.simulator.alive).length;
  }

  /** An `exclusive` user can neither harm another by stalling its process, nor be harmed. */
  lease(exclusive: boolean): Lease {
    if (this.closed) throw new BenchwrightError("shutting-down", "The evaluator is shutting down.");
    const slot = this.choose(exclusive);
    clearTimeout(slot.ending);
    slot.users++;
    slot.exclusive = exclusive;
    return {
      simulator: slot.simulator,
      release: () => {
        if (--slot.users === 0) slot.ending = setTimeout(() => this.end(slot), LINGER_MS).unref();
      },
    };
  }

  async borrow<T>(exclusive: boolean, work: (simulator: Simulator) => Promise<T>): Promise<T> {
    const { simulator, release } = this.lease(exclusive);
    return work(simulator).finally(release);
  }

  close(): void {
    this.closed = true;
    for (const { simulator } of this.slots) simulator.close();
  }

  private end(slot: Slot): void {
    slot.simulator.close();
    if (this.count === 0 && !this.closed) shrinkHeap();
  }

  private choose(exclusive: boolean): Slot {
    this.slots = this.slots.filter((slot) => slot.simulator.alive);
    const idle = this.slots.find((slot) => slot.users === 0);
    if (idle) return idle;
    const shared = this.slots.filter((slot) => !slot.exclusive).sort((a, b) => a.users - b.users);
    if (!exclusive && shared.length >= availableParallelism() && shared[0].users < ENVS_PER_PROCESS) return shared[0];
    const simulator = new Remote<SimulationHost>(connectProcess("hosting", true), this.limitSeconds);
    const slot = { simulator, users: 0, exclusive };
    this.slots.push(slot);
    return slot;
  }
}
