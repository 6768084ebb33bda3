import { Session } from "node:inspector";
import { availableParallelism } from "node:os";
import { BenchwrightError } from "../../core/error.ts";
import { connectNode } from "../../ipc/node-child.node.ts";
import { Remote } from "../../ipc/remote.node.ts";
import { MIB } from "../limits.ts";
import { createSerials } from "../serial.ts";
import { type Holding, LEAN_BYTES, type MemoryBudget, PROCESS_BYTES, type Use } from "../sharing/memory-budget.ts";
import { PacedCalls } from "../sharing/paced-calls.ts";
import { Turns } from "../sharing/turns.ts";
import { HARNESS_NAME } from "../store/tokens.ts";
import type { EnvHost } from "./env-host.ts";

export type Simulator = Remote<EnvHost>;

/** Who needs a process, and for what. */
export interface Claim {
  account: string;
  /** An exclusive user can neither harm another by stalling its process, nor be harmed. */
  exclusive: boolean;
  /** Stands for the benchmark that it loads. */
  key?: string;
  /** Stands for the very work. It is expected to take the memory that it took a moment ago. */
  work?: string;
  /** What the process is for once the work is done. */
  use?: Use;
}

export interface Lease<T> {
  simulator: Simulator;
  value: T;
  /** Makes a call that computes, in turn with other accounts' processes. */
  pace<Value>(call: () => Promise<Value>): Promise<Value>;
  release(): void;
}

interface Slot {
  simulator: Simulator;
  holding: Holding;
  users: number;
  exclusive: boolean;
  key?: string;
  paced?: PacedCalls;
  ending?: NodeJS.Timeout;
}

/** An engine's heap ends at 2 GiB. */
const ENVS_PER_PROCESS = 32;
/** A WebAssembly heap never shrinks, so memory returns by ending a process. It waits this long for another user. */
const LINGER_MS = 5000;
const KEPT_SIZES = 256;
const KEPT_SIZE_MS = 300_000;
const MARGIN_BYTES = 32 * MIB;

/** V8 keeps the heap that a burst of calls grew, until it is told that memory is short. The inspector opens no port. */
function shrinkHeap(): void {
  const session = new Session();
  session.connect();
  // Disconnecting inside the callback would free the session while it is in use.
  session.post("HeapProfiler.collectGarbage", () => setImmediate(() => session.disconnect()));
}

/** The processes that load benchmarks and hold envs. They start when needed, and each serves one account at a time. */
export class Simulators {
  private slots: Slot[] = [];
  private closed = false;
  private readonly inTurn = createSerials();
  private readonly turns = new Turns(availableParallelism());
  /** What recent work took, the latest last. */
  private readonly sizes = new Map<string, { bytes: number; until: number }>();

  constructor(
    private readonly limitSeconds: number,
    private readonly memory: MemoryBudget,
  ) {}

  get count(): number {
    return this.slots.filter((slot) => slot.simulator.alive).length;
  }

  /** Does `load` in a process, and keeps it until the release. A submitter loads one thing at a time, so on one core. */
  async lease<T>(claim: Claim, load: (simulator: Simulator) => Promise<T>): Promise<Lease<T>> {
    if (claim.account === HARNESS_NAME) return this.leaseNow(claim, load);
    return this.inTurn(claim.account, () => this.leaseNow(claim, load));
  }

  async borrow<T>(claim: Claim, load: (simulator: Simulator) => Promise<T>): Promise<T> {
    const { value, release } = await this.lease(claim, load);
    release();
    return value;
  }

  close(): void {
    this.closed = true;
    for (const { simulator } of this.slots) simulator.close();
  }

  private async leaseNow<T>(claim: Claim, load: (simulator: Simulator) => Promise<T>): Promise<Lease<T>> {
    if (this.closed) throw new BenchwrightError("shutting-down", "The evaluator is shutting down.");
    const { account, exclusive, key, work, use } = claim;
    const kind = `${account} ${exclusive} ${work}`;
    const known = this.sizes.get(kind);
    const slot = this.choose(claim, known && performance.now() < known.until ? known.bytes : 0);
    const { simulator, holding } = slot;
    const before = slot.users > 0 ? this.memory.measure(holding) : 0;
    clearTimeout(slot.ending);
    if (slot.users++ === 0) {
      Object.assign(holding, { account, use: "loading" });
      slot.paced = account === HARNESS_NAME ? undefined : new PacedCalls(this.turns, account);
    }
    Object.assign(slot, { exclusive, key });
    const release = (): void => {
      if (--slot.users > 0) return;
      holding.use = "idle";
      slot.ending = setTimeout(() => this.end(slot), LINGER_MS).unref();
    };
    try {
      const value = await load(simulator);
      holding.use = use ?? holding.use;
      return { simulator, value, release, pace: (call) => slot.paced?.run(call) ?? call() };
    } catch (error) {
      release();
      throw error;
    } finally {
      const grown = this.memory.measure(holding) - before;
      // The operator's envs load side by side, so the growth of a shared process is not one env's.
      if (work && (exclusive || account !== HARNESS_NAME)) this.remember(kind, grown);
    }
  }

  private remember(kind: string, bytes: number): void {
    this.sizes.delete(kind);
    this.sizes.set(kind, { bytes, until: performance.now() + KEPT_SIZE_MS });
    for (const old of [...this.sizes.keys()].slice(0, -KEPT_SIZES)) this.sizes.delete(old);
  }

  private end(slot: Slot): void {
    slot.simulator.close();
    if (this.count === 0 && !this.closed) shrinkHeap();
  }

  /** Throws where there is not the memory for so many bytes. */
  private choose({ account, exclusive, key }: Claim, bytes: number): Slot {
    const { memory } = this;
    this.slots = this.slots.filter((slot) => slot.simulator.alive);
    const unused = this.slots.filter((slot) => slot.users === 0);
    const idle =
      unused.find((slot) => key && slot.key === key) ?? unused.find((slot) => slot.holding.bytes < LEAN_BYTES);
    if (idle) {
      memory.admit(account, bytes, idle.holding);
      return idle;
    }
    const [shared, ...others] = this.slots
      .filter((slot) => !exclusive && !slot.exclusive && slot.users > 0 && slot.holding.account === account)
      .sort((a, b) => a.users - b.users);
    const hasPlace = shared !== undefined && shared.users < ENVS_PER_PROCESS;
    // On many cores, a process for each would fill the share and leave no room for the envs.
    if (!hasPlace || (others.length + 1 < availableParallelism() && memory.isRoomy(account))) {
      const refusal = memory.makeRoom(account, Math.max(bytes, PROCESS_BYTES), undefined, !hasPlace);
      if (!refusal) return this.start(account, exclusive);
      if (!hasPlace) throw refusal;
    }
    // With a margin, since a process that outgrows the share takes its other envs with it.
    memory.admit(account, bytes + MARGIN_BYTES);
    return shared;
  }

  private start(account: string, exclusive: boolean): Slot {
    const simulator = new Remote<EnvHost>(connectNode("hosting", true), this.limitSeconds);
    const slot = { simulator, holding: this.memory.track(simulator, account, "loading"), users: 0, exclusive };
    this.slots.push(slot);
    return slot;
  }
}
