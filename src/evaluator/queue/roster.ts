import type { Redis } from "ioredis";
import { PREFIX } from "./messages.ts";

/** Releases read each other's, so these keys never change. */
export interface Member {
  format: 1;
  id: string;
  release: string;
  /** How many episodes it runs at once. */
  threads: number;
}

/** Redis's own clock ends it, so the machines' clocks need not agree. */
const LEASE_SECONDS = 10;

/** The evaluators or the workers that are alive. */
export class Roster {
  private readonly key: string;

  constructor(
    private readonly redis: Redis,
    role: "evaluators" | "workers",
  ) {
    this.key = `${PREFIX}:${role}`;
  }

  async renew(member: Member): Promise<void> {
    await this.redis.set(this.leaseOf(member.id), JSON.stringify(member), "EX", LEASE_SECONDS);
    await this.redis.sadd(this.key, member.id);
  }

  async leave(id: string): Promise<void> {
    await this.redis.del(this.leaseOf(id));
  }

  async list(): Promise<Member[]> {
    const ids = await this.redis.smembers(this.key);
    if (ids.length === 0) return [];
    const leases = await this.redis.mget(ids.map((id) => this.leaseOf(id)));
    const lapsed = ids.filter((_, place) => leases[place] === null);
    if (lapsed.length > 0) await this.redis.srem(this.key, lapsed);
    return leases.flatMap((lease) => (lease === null ? [] : [JSON.parse(lease)]));
  }

  private leaseOf(id: string): string {
    return `${this.key}:${id}`;
  }
}
