/** A token bucket for each account, holding one second's worth of calls. */
export class RateLimiter {
  private readonly buckets = new Map<string, { left: number; at: number }>();

  constructor(private readonly perSecond: number) {}

  allows(account: string, now = performance.now()): boolean {
    const { left, at } = this.buckets.get(account) ?? { left: this.perSecond, at: now };
    const available = Math.min(this.perSecond, left + ((now - at) / 1000) * this.perSecond);
    const allowed = available >= 1;
    this.buckets.set(account, { left: available - Number(allowed), at: now });
    return allowed;
  }

  /** A bucket that has had a second to fill says nothing. */
  forgetFull(now = performance.now()): void {
    for (const [account, { at }] of this.buckets) if (now - at >= 1000) this.buckets.delete(account);
  }
}
