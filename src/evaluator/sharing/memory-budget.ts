import { BenchwrightError } from "../../core/error.ts";
import { usage } from "../../ipc/usage.node.ts";
import { type Limits, MIB } from "../limits.ts";
import { HARNESS_NAME } from "../store/tokens.ts";

/** What a process is for, from the cheapest to lose to the dearest. An episode can be played again. */
const USES = ["idle", "episode", "loading", "practice", "session"] as const;
export type Use = (typeof USES)[number];

/** What the budget needs of a `Remote`. */
export interface Process {
  readonly pid: number | undefined;
  readonly alive: boolean;
  readonly isBusy: boolean;
  fail(cause: unknown): void;
}

/** A process as the budget counts it. Its pool keeps all but `bytes` up to date. */
export interface Holding {
  readonly process: Process;
  account: string;
  use: Use;
  /** As last measured. */
  bytes: number;
  /** It counts as at least so large, while it grows to that. */
  expected: number;
}

/** About what a process takes with the engine and a small scene. */
export const PROCESS_BYTES = 64 * MIB;
/** A heap never shrinks, so a process that has grown past this serves nothing but what it grew for. */
export const LEAN_BYTES = 256 * MIB;
const SMALL_MESSAGES_BYTES = 16 * MIB;
const LOOK_MS = 25;
/** A process with no call in flight is measured once in so many looks. */
const IDLE_LOOKS = 20;
/** The rest of the budget is for what processes grow by between two looks. */
const USABLE = 0.9;

function sizeOf({ bytes, expected }: Holding): number {
  return Math.max(bytes, expected);
}

function inMib(bytes: number): string {
  return `${Math.ceil(bytes / MIB)} MiB`;
}

/**
 * Keeps this process and its children within a budget, and each account within its share. No scene says what it will take,
 * so processes are measured as they run. Work that is known not to fit is refused, and a process that outgrows the room is ended.
 */
export class MemoryBudget {
  private readonly holdings = new Set<Holding>();
  /** Bytes of requests and replies in this process, by account. */
  private readonly messages = new Map<string, number>();
  private readonly total: number;
  private readonly share: number;
  private timer: NodeJS.Timeout | undefined;
  private looks = 0;

  constructor(
    limits: Pick<Limits, "memory_mib" | "submitter_memory_mib">,
    private readonly bytesOf = usage.bytes,
    private readonly ownBytes = process.memoryUsage.rss,
  ) {
    this.total = USABLE * limits.memory_mib * MIB;
    this.share = Math.min(limits.submitter_memory_mib * MIB, this.total);
  }

  get bytes(): number {
    return this.living().reduce((sum, holding) => sum + sizeOf(holding), this.ownBytes());
  }

  /** Counts a process until it ends. */
  track(process: Process, account: string, use: Use, expected = PROCESS_BYTES): Holding {
    const holding = { process, account, use, expected, bytes: 0 };
    this.holdings.add(holding);
    this.timer ??= setInterval(() => this.look(), LOOK_MS).unref();
    return holding;
  }

  measure(holding: Holding): number {
    const { pid, alive } = holding.process;
    if (alive && pid !== undefined) holding.bytes = this.bytesOf(pid) ?? holding.bytes;
    return holding.bytes;
  }

  /**
   * Makes room for so many bytes of the account's, which replace what `reused` holds, or gives the refusal. It ends only
   * processes that are idle, and the episodes of those who would still hold more than this account. Work that cannot
   * wait `isUrgent`, and the account's own episodes give way to it too, since a batch grows to fill the share.
   */
  makeRoom(account: string, bytes: number, reused?: Holding, isUrgent = false): BenchwrightError | undefined {
    const replaced = reused ? sizeOf(reused) : 0;
    const size = Math.max(bytes, replaced);
    const wanted = (): number => this.heldBy(account) + size - (reused?.account === account ? replaced : 0);
    if (size > this.shareOf(account)) return this.refusal(account, size);
    for (;;) {
      const isPastShare = wanted() > this.shareOf(account);
      if (!isPastShare && this.bytes + size - replaced <= this.total) return undefined;
      const others = this.living().filter((each) => each !== reused && (!isPastShare || each.account === account));
      const episodes = others.filter(({ use }) => use === "episode");
      const spare =
        others.find(({ use }) => use === "idle") ??
        episodes.findLast((each) => this.heldBy(each.account) - sizeOf(each) >= wanted()) ??
        episodes.findLast((each) => isUrgent && each.account === account);
      if (!spare) return this.refusal(account, size);
      this.end(spare);
    }
  }

  /** Whether the account holds under half of its share. */
  isRoomy(account: string): boolean {
    return this.heldBy(account) < this.shareOf(account) / 2;
  }

  admit(account: string, bytes: number, reused?: Holding): void {
    const refusal = this.makeRoom(account, bytes, reused, true);
    if (refusal) throw refusal;
  }

  /**
   * Counts a message against the account until the function that it gives is called. Throws where it does not fit. A few
   * small ones always fit, so that an account whose share is full can still play its sessions and close its envs.
   */
  hold(account: string, bytes: number): () => void {
    if ((this.messages.get(account) ?? 0) + bytes > SMALL_MESSAGES_BYTES) this.admit(account, bytes);
    const add = (more: number): void => {
      const sum = (this.messages.get(account) ?? 0) + more;
      if (sum > 0) this.messages.set(account, sum);
      else this.messages.delete(account);
    };
    add(bytes);
    return () => add(-bytes);
  }

  private living(): Holding[] {
    return [...this.holdings].filter(({ process }) => process.alive);
  }

  private shareOf(account: string): number {
    return account === HARNESS_NAME ? this.total : this.share;
  }

  private heldBy(account: string): number {
    const own = this.living().filter((holding) => holding.account === account);
    return own.reduce((sum, holding) => sum + sizeOf(holding), this.messages.get(account) ?? 0);
  }

  private refusal(account: string, bytes: number): BenchwrightError {
    const [share, held] = [this.shareOf(account), this.heldBy(account)];
    const needs = `This needs ${inMib(bytes)} of memory or more`;
    const most = Math.min(share, this.total - this.ownBytes());
    if (bytes > most) {
      const limit = most === this.share ? "submitter_memory_mib" : "memory_mib";
      return new BenchwrightError("memory-limit", `${needs}, and the limit ${limit} leaves ${inMib(most)}.`);
    }
    const cause =
      held + bytes > share
        ? `your other envs, batches and calls hold ${inMib(held)} of your ${inMib(share)}. Close some`
        : "the evaluator's is in use. Try later";
    return new BenchwrightError("memory-full", `${needs}, and ${cause}.`);
  }

  private end(holding: Holding): void {
    this.holdings.delete(holding);
    holding.process.fail(this.refusal(holding.account, sizeOf(holding)));
  }

  /** Ends the account's process that is cheapest to lose, and of those the newest. */
  private takeFrom(account: string): void {
    const own = this.living().filter((holding) => holding.account === account);
    this.end(own.reduce((a, b) => (USES.indexOf(b.use) <= USES.indexOf(a.use) ? b : a)));
  }

  private look(): void {
    const isThorough = this.looks++ % IDLE_LOOKS === 0;
    if (!isThorough && !this.living().some(({ process }) => process.isBusy)) return;
    const held = new Map<string, number>();
    for (const holding of this.holdings) {
      const { process, account } = holding;
      if (!process.alive) this.holdings.delete(holding);
      else {
        if (process.isBusy || isThorough) this.measure(holding);
        held.set(account, (held.get(account) ?? 0) + sizeOf(holding));
      }
    }
    // One for each at a look, so that what an ended process held has returned before another is lost.
    for (const [account, bytes] of held) if (bytes > this.shareOf(account)) this.takeFrom(account);
    if (this.holdings.size === 0) {
      clearInterval(this.timer);
      this.timer = undefined;
    } else if (this.bytes > this.total) {
      const living = this.living();
      const idle = living.find(({ use }) => use === "idle");
      // An env that is lost cannot be had again, so nobody loses one while there is anything else to end.
      const spare = living.filter(({ use }) => use === "episode" || use === "loading");
      const [largest] = [...new Set((spare.length > 0 ? spare : living).map(({ account }) => account))].sort(
        (a, b) => this.heldBy(b) - this.heldBy(a),
      );
      if (idle) this.end(idle);
      else if (largest !== undefined) this.takeFrom(largest);
    }
  }
}
