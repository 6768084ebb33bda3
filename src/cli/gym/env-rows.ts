import type { SimulatedEnv } from "../../env/env.ts";
import type { Observed, Steps } from "../../evaluator/hosting/hosted.ts";
import { OpenEnv } from "../../evaluator/hosting/open-env.ts";

export interface Reset {
  seed: bigint;
  options: Record<string, unknown>;
  /** The seed of the episode after this one, where the caller expects to play it. */
  upcoming?: bigint;
}

interface Row {
  playing: OpenEnv;
  hasStarted: boolean;
  /** The seed that `spare` is still to be reset with. */
  upcoming?: bigint;
  spare?: OpenEnv;
  ready?: { seed: bigint; start: Observed };
}

/** A reset that takes as long as so many steps is worth a second env. */
const SLOW_RESET_STEPS = 8;

/**
 * The envs of one process. Where resets are slow, `prepare` starts each env's next episode ahead of time in a spare env,
 * and the reset only swaps the two. That changes no episode, since each follows from its seed alone.
 */
export class EnvRows {
  readonly #rows: Row[];
  readonly #createSpare: () => Promise<SimulatedEnv | undefined>;
  /** In milliseconds. An env's first reset is left out, since it fills caches. */
  #fastestReset: number | undefined;
  #fastestStep = Infinity;

  /** `createSpare` gives nothing where memory is short. */
  constructor(envs: readonly SimulatedEnv[], createSpare: () => Promise<SimulatedEnv | undefined>) {
    this.#rows = envs.map((env) => ({ playing: new OpenEnv(env), hasStarted: false }));
    this.#createSpare = createSpare;
  }

  get count(): number {
    return this.#rows.length;
  }

  get hasResetsToPrepare(): boolean {
    const areSlow = (this.#fastestReset ?? 0) > SLOW_RESET_STEPS * this.#fastestStep;
    return areSlow && this.#rows.some(({ upcoming }) => upcoming !== undefined);
  }

  env(index: number): SimulatedEnv {
    return this.#rows[index].playing.env;
  }

  reset(index: number, { seed, options, upcoming }: Reset): Observed {
    const row = this.#rows[index];
    const { playing, spare, ready } = row;
    Object.assign(row, { upcoming, ready: undefined });
    if (spare && ready?.seed === seed && Object.keys(options).length === 0) {
      Object.assign(row, { playing: spare, spare: playing });
      return ready.start;
    }
    const began = performance.now();
    const start = playing.reset(seed, options);
    if (row.hasStarted) this.#fastestReset = Math.min(this.#fastestReset ?? Infinity, performance.now() - began);
    row.hasStarted = true;
    return start;
  }

  step(index: number, action: Float64Array): Steps {
    const began = performance.now();
    const steps = this.#rows[index].playing.step([action], 1);
    this.#fastestStep = Math.min(this.#fastestStep, performance.now() - began);
    return steps;
  }

  /** Prepares one reset. A call must end before the next begins. */
  async prepare(): Promise<void> {
    const row = this.#rows.find(({ upcoming }) => upcoming !== undefined);
    if (!row) return;
    try {
      const created = row.spare ? undefined : await this.#createSpare();
      if (created) row.spare = new OpenEnv(created);
      const { spare, upcoming: seed } = row;
      if (spare && seed !== undefined) row.ready = { seed, start: spare.reset(seed, {}) };
    } catch {
      // The reset that was to be spared meets the same failure, and reports it at the right time.
    }
    row.upcoming = undefined;
  }
}
