/** Time that an account used counts half as much after this long. */
const HALF_LIFE_MS = 10_000;
/** A turn that lasts this long is within one call, which cannot be paused. Another account does not wait for it. */
const OVERDUE_MS = 300;
/** What a turn is expected to cost, so that accounts that have used as much split the cores. */
const TURN_MS = 100;
const RETRY_MS = 50;

export interface TurnRequest {
  account: string;
  /** Of an account's requests, the lowest goes first. */
  rank: number;
  /** Called when it is next. It gives false to let others pass for now. */
  prepare?(): boolean;
  signal?: AbortSignal;
}

interface Turn {
  account: string;
  since: number;
}

/** Hands out short turns on so many cores. The next goes to the account that has lately had the least time. */
export class Turns {
  private readonly waiting = new Map<TurnRequest, (turn: Turn) => void>();
  private readonly running = new Set<Turn>();
  private readonly usedMs = new Map<string, number>();
  private countedAt = performance.now();
  private timer: NodeJS.Timeout | undefined;
  private isDue = false;

  constructor(private readonly cores: number) {}

  async take<T>(request: TurnRequest, work: () => Promise<T>): Promise<T> {
    const { signal } = request;
    const turn = await new Promise<Turn>((resolve, reject) => {
      signal?.throwIfAborted();
      const leave = (): void => {
        this.waiting.delete(request);
        reject(signal?.reason);
      };
      signal?.addEventListener("abort", leave);
      this.waiting.set(request, (given) => {
        signal?.removeEventListener("abort", leave);
        resolve(given);
      });
      this.planSoon();
    });
    try {
      return await work();
    } finally {
      this.count();
      this.running.delete(turn);
      this.planSoon();
    }
  }

  /** Not at once, so that whoever has just had a turn has asked for the next. */
  private planSoon(): void {
    if (this.isDue) return;
    this.isDue = true;
    setImmediate(() => {
      this.isDue = false;
      this.plan();
    });
  }

  private count(): void {
    const elapsed = performance.now() - this.countedAt;
    this.countedAt += elapsed;
    for (const [account, used] of this.usedMs) {
      const left = used * Math.exp((-Math.LN2 * elapsed) / HALF_LIFE_MS);
      if (left < 0.01) this.usedMs.delete(account);
      else this.usedMs.set(account, left);
    }
    for (const { account } of this.running) this.usedMs.set(account, (this.usedMs.get(account) ?? 0) + elapsed);
  }

  private turnsOf(account: string): number {
    return [...this.running].filter((turn) => turn.account === account).length;
  }

  private hasCore(account: string): boolean {
    const used = (name: string): number => this.usedMs.get(name) ?? 0;
    const mayPass = (turn: Turn): boolean =>
      this.countedAt - turn.since > OVERDUE_MS && used(turn.account) > used(account);
    return [...this.running].filter((turn) => !mayPass(turn)).length < this.cores;
  }

  private plan(): void {
    this.count();
    const queues = new Map<string, TurnRequest[]>();
    for (const request of [...this.waiting.keys()].sort((a, b) => b.rank - a.rank)) {
      const queue = queues.get(request.account) ?? [];
      queues.set(request.account, queue);
      queue.push(request);
    }
    const costOf = (account: string): number => (this.usedMs.get(account) ?? 0) + TURN_MS * this.turnsOf(account);
    while (queues.size > 0) {
      const [account, queue] = [...queues].reduce((a, b) => (costOf(b[0]) < costOf(a[0]) ? b : a));
      const request = this.hasCore(account) ? queue.pop() : undefined;
      if (!request) queues.delete(account);
      else if (request.prepare?.() ?? true) {
        const turn = { account, since: this.countedAt };
        this.running.add(turn);
        this.waiting.get(request)?.(turn);
        this.waiting.delete(request);
      }
    }
    clearTimeout(this.timer);
    if (this.waiting.size > 0) this.timer = setTimeout(() => this.plan(), RETRY_MS);
  }
}
