import { availableParallelism } from "node:os";
import { BenchwrightError } from "../../core/error.ts";
import { connectNode } from "../../ipc/node-child.node.ts";
import { Remote } from "../../ipc/remote.node.ts";
import { usage } from "../../ipc/usage.node.ts";
import type { EpisodeJob, EpisodeResult } from "../../runs/episode-job.ts";
import type { EpisodePool } from "../../runs/pools/pool.ts";
import { type Watch, watchEpisode } from "../../runs/pools/watchdog.ts";
import type { RunSetup } from "../../runs/run-setup.ts";
import { HARNESS_NAME } from "../store/tokens.ts";
import { type Holding, LEAN_BYTES, type MemoryBudget, PROCESS_BYTES } from "./memory-budget.ts";
import type { Progress, SlicedEpisodes } from "./sliced-episodes.ts";
import { Turns } from "./turns.ts";

interface Player {
  remote: Remote<SlicedEpisodes>;
  holding: Holding;
  /** Of the run that it played last. */
  key?: string;
  ending?: NodeJS.Timeout;
  isWarmingUp?: boolean;
}

/** What is known of a run's memory: the most that one of its processes took, and why it has to wait. */
interface Appetite {
  bytes: number;
  refusal?: BenchwrightError;
}

/** For which a process stays idle, unless it is one of the lean ones that stay for good. */
const LINGER_MS = 5000;
/** After so many slices an episode is long, and likely to be passed. */
const LONG_SLICES = 30;
const MOST_SPARES = 2;

/**
 * Plays the episodes of many accounts, in slices that take turns by the time used. Each episode has a process, and not a
 * thread, since only a process has a CPU time and a memory of its own to measure.
 */
export class ProcessPool implements EpisodePool {
  private players: Player[] = [];
  private readonly turns: Turns;
  private readonly appetites = new WeakMap<RunSetup, Appetite>();
  private readonly closing = new AbortController();
  private episodes = 0;

  constructor(
    private readonly memory: MemoryBudget,
    readonly size = availableParallelism(),
  ) {
    this.turns = new Turns(size);
  }

  run(setup: RunSetup, job: EpisodeJob, signal?: AbortSignal): Promise<EpisodeResult> {
    return watchEpisode((job, watch) => this.playUntilItFits(setup, job, watch), setup, job, signal);
  }

  describeHoldUp(setup: RunSetup): string | undefined {
    const isPlaying = this.players.some(({ key, holding }) => key === setup.key && holding.use === "episode");
    if (isPlaying || !this.appetites.get(setup)?.refusal) return undefined;
    // No figures, since a policy could write its hidden episodes into them.
    return "There is not the memory for its episodes now. Your open envs and sessions count towards your share.";
  }

  async close(): Promise<void> {
    this.closing.abort(new BenchwrightError("shutting-down", "The evaluator is stopping."));
    for (const { remote } of this.players) remote.fail(this.closing.signal.reason);
  }

  /** An episode whose process was ended for want of memory waits until there is more, and starts over. */
  private async playUntilItFits(setup: RunSetup, job: EpisodeJob, watch: Watch): Promise<EpisodeResult> {
    const appetite = this.appetites.get(setup) ?? { bytes: PROCESS_BYTES };
    this.appetites.set(setup, appetite);
    const rank = this.episodes++;
    for (;;) {
      try {
        return await this.play(setup, job, watch, { appetite, rank });
      } catch (error) {
        if (!(error instanceof BenchwrightError)) throw error;
        if (error.code === "simulator-stopped") throw new BenchwrightError("worker-lost", error.message);
        if (error.code !== "memory-full") throw error;
      }
    }
  }

  private async play(
    setup: RunSetup,
    job: EpisodeJob,
    watch: Watch,
    { appetite, rank }: { appetite: Appetite; rank: number },
  ): Promise<EpisodeResult> {
    const { key, account = HARNESS_NAME } = setup;
    const stopper = new AbortController();
    const { signal } = stopper;
    let player: Player | undefined;
    const stop = (reason: unknown): void => {
      stopper.abort(reason);
      player?.remote.fail(reason);
    };
    const cancel = (): void => stop(watch.signal.reason);
    const prepare = (): boolean => {
      if (this.closing.signal.aborted) stop(this.closing.signal.reason);
      else player ??= this.engage(account, key, appetite);
      if (!player && appetite.refusal?.code === "memory-limit") stop(appetite.refusal);
      return player !== undefined;
    };
    const inTurn = <T>(slice: (remote: Player["remote"]) => Promise<T>): Promise<T> =>
      this.turns.take({ account, rank, prepare, signal }, () => slice((player as Player).remote));

    watch.signal.throwIfAborted();
    watch.signal.addEventListener("abort", cancel);
    try {
      let progress = await inTurn(async (remote) => {
        watch.start(() => (remote.alive && remote.pid ? usage.cpuSeconds(remote.pid) : 0));
        return (await remote.call("begin", key, job)) ?? ((await remote.call("begin", key, job, setup)) as Progress);
      });
      for (let slices = 1; "phase" in progress; slices++) {
        if (slices === LONG_SLICES) void this.warmSpare(account);
        watch.feed(progress.phase);
        progress = await inTurn((remote) => remote.call("advance"));
      }
      return progress.result;
    } finally {
      watch.signal.removeEventListener("abort", cancel);
      if (player) {
        appetite.bytes = Math.max(appetite.bytes, this.memory.measure(player.holding));
        this.release(player);
      }
    }
  }

  /** A process for an episode, if there is the memory. The best is one that has the run open. */
  private engage(account: string, key: string, appetite: Appetite): Player | undefined {
    this.players = this.players.filter(({ remote }) => remote.alive);
    const playing = this.players.filter(({ holding }) => holding.use === "episode");
    // Else an account whose episodes are paused would start all the others too.
    if (playing.filter(({ holding }) => holding.account === account).length >= this.size) return undefined;
    const idle = this.idle();
    const found = idle.find((each) => each.key === key) ?? idle.find(({ holding }) => holding.bytes < LEAN_BYTES);
    appetite.refusal = this.memory.makeRoom(account, appetite.bytes, found?.holding);
    if (appetite.refusal) return undefined;
    const player = found ?? this.start(account);
    clearTimeout(player.ending);
    Object.assign(player.holding, { account, use: "episode", expected: appetite.bytes });
    player.key = key;
    return player;
  }

  /** A paused episode keeps its process, and a batch that passed it in cold ones would take several times as long. */
  private async warmSpare(account: string): Promise<void> {
    const spares = this.players.filter(({ remote, holding }) => remote.alive && holding.use === "idle");
    if (spares.length >= Math.min(this.size, MOST_SPARES) || this.closing.signal.aborted) return;
    const spare = Object.assign(this.start(account), { isWarmingUp: true });
    try {
      await this.turns.take({ account, rank: -1, signal: this.closing.signal }, () => spare.remote.call("warmUp"));
      spare.isWarmingUp = false;
      this.release(spare);
    } catch {
      // The memory budget ends an idle process first, and no episode depends on this one.
      spare.remote.close();
    }
  }

  private idle(): Player[] {
    return this.players.filter(
      ({ remote, holding, isWarmingUp }) => remote.alive && holding.use === "idle" && !isWarmingUp,
    );
  }

  private start(account: string): Player {
    // The watchdog holds its limits.
    const remote = new Remote<SlicedEpisodes>(connectNode("batch", true), Infinity, "A simulation worker");
    const player = { remote, holding: this.memory.track(remote, account, "idle") };
    this.players.push(player);
    return player;
  }

  /** One for each core stays for good, since the engine's first steps are slow. */
  private release(player: Player): void {
    Object.assign(player.holding, { use: "idle", expected: 0 });
    player.ending = setTimeout(() => {
      if (player.holding.bytes >= LEAN_BYTES || this.idle().length > this.size) player.remote.close();
    }, LINGER_MS).unref();
  }
}
