import { BenchwrightError } from "../../core/error.ts";
import type { Limits } from "../limits.ts";
import type { Caller, Tokens } from "../store/tokens.ts";
import { LiveEnv, type Play } from "./live-env.ts";

export const SWEEP_MS = 1000;

/** The envs that hold a simulator. A session that is over stays until it is idle, to answer a retry of its last step. */
export class EnvTable {
  private readonly envs = new Map<string, LiveEnv>();
  /** The accounts of those that are being opened, once for each. */
  private readonly opening: string[] = [];
  private sweptAt = performance.now();

  constructor(
    private readonly limits: Limits,
    private readonly tokens: Tokens,
  ) {}

  get size(): number {
    return this.accounts().length;
  }

  get(id: string): LiveEnv | undefined {
    return this.envs.get(id);
  }

  /** Holds one of the account's places during `work`, so that calls in parallel cannot pass the limit together. */
  async withPlace<T>({ account }: Caller, work: () => Promise<T>): Promise<T> {
    const accounts = this.accounts();
    const { envs, envs_per_token } = this.limits;
    if (accounts.filter((each) => each === account).length >= envs_per_token) {
      throw new BenchwrightError("env-limit", `Your token has ${envs_per_token} envs open. Close one with CloseEnv.`);
    }
    if (accounts.length >= envs)
      throw new BenchwrightError("env-limit", `The evaluator has ${envs} envs open. Try later.`);
    this.opening.push(account);
    try {
      return await work();
    } finally {
      this.opening.splice(this.opening.indexOf(account), 1);
    }
  }

  async add<P extends Play>(id: string, owner: Caller, open: () => Promise<P>): Promise<P> {
    const play = await this.withPlace(owner, open);
    this.envs.set(id, new LiveEnv(owner, play));
    return play;
  }

  async close(id: string, reason: string): Promise<void> {
    const env = this.envs.get(id);
    if (!env) return;
    try {
      await env.close(reason);
    } finally {
      this.envs.delete(id);
      this.tokens.noteEnvClosed(id);
    }
  }

  /** Called each `SWEEP_MS`. A longer gap is the host's doing, and must not expire a session whose call is waiting. */
  async closeExpired(): Promise<void> {
    const gap = performance.now() - this.sweptAt;
    this.sweptAt += gap;
    if (gap > SWEEP_MS) for (const env of this.envs.values()) env.forgive(gap - SWEEP_MS);
    const { idle_seconds: idle, session_seconds: longest } = this.limits;
    const closing = [...this.envs].map(([id, { idleSeconds, ageSeconds, play }]) => {
      if (idleSeconds > idle) return this.close(id, `The session expired after ${idle} s without a call.`);
      const isOverdue = play.isOfficial && ageSeconds > longest;
      return isOverdue ? this.close(id, `The session expired ${longest} s after it started.`) : undefined;
    });
    await Promise.all(closing);
  }

  async closeAll(): Promise<void> {
    await Promise.allSettled([...this.envs.keys()].map((id) => this.close(id, "")));
  }

  private accounts(): string[] {
    const open = [...this.envs.values()].filter((env) => !env.play.isOver);
    return [...this.opening, ...open.map((env) => env.owner.account)];
  }
}
