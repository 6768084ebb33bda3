import type { Turns } from "./turns.ts";

/** A call that is answered sooner costs less than taking a turn would. */
const QUICK_MS = 3;
/** For which a process takes turns after a slower one. */
const WARY_MS = 1000;

/** The calls of one process that holds envs. While they are slow, as they are once cores are short, they wait for turns. */
export class PacedCalls {
  private readonly waiting: (() => Promise<unknown>)[] = [];
  private waryUntil = 0;
  private isTakingTurns = false;

  constructor(
    private readonly turns: Turns,
    private readonly account: string,
  ) {}

  run<T>(call: () => Promise<T>): Promise<T> {
    if (performance.now() >= this.waryUntil) return this.timed(call);
    return new Promise((resolve, reject) => {
      this.waiting.push(() => this.timed(call).then(resolve, reject));
      if (!this.isTakingTurns) void this.takeTurns();
    });
  }

  /** All that wait go in one turn, since the process answers them on one core. */
  private async takeTurns(): Promise<void> {
    this.isTakingTurns = true;
    while (this.waiting.length > 0) {
      const request = { account: this.account, rank: performance.now() };
      await this.turns.take(request, () => Promise.all(this.waiting.splice(0).map((call) => call())));
    }
    this.isTakingTurns = false;
  }

  private async timed<T>(call: () => Promise<T>): Promise<T> {
    const started = performance.now();
    const value = await call();
    if (performance.now() - started > QUICK_MS) this.waryUntil = performance.now() + WARY_MS;
    return value;
  }
}
