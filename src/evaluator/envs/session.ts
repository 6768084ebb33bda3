import { BenchwrightError } from "../../core/error.ts";
import type { Manifest } from "../../manifest/manifest.ts";
import { measureRun } from "../../records/measurement.ts";
import type { EpisodeFault } from "../../scoring/episode.ts";
import { hiddenSeed } from "../../scoring/seeds.ts";
import type { ResetResponse, StepRequest, StepResponse } from "../../wire/gen/ale/v1/ale_env_pb.ts";
import type { HostedEnv, HostedOutcome, Observed, Selection } from "../hosting/hosted.ts";
import { attemptOver, type BegunAttempt } from "../official/ledger.ts";
import type { Services } from "../services.ts";
import type { StoredAttempt } from "../store/attempts.ts";
import { totalEpisodes } from "../store/pinned-task.ts";
import { readActions } from "./actions.ts";
import { type EnvDescription, noEpisode, type Play } from "./live-env.ts";
import { resetReply, stepReply } from "./replies.ts";

const ABANDONED: EpisodeFault = { code: "abandoned", message: "" };
const NEVER_BEGUN = { steps: 0, success: false, failure: false, cumulative_reward: 0, state_hash: "", metrics: {} };

/** A simulator's `info` may hold its seed or more of the state than the observation, so only these pass. */
function publicInfo({ info }: Observed): Observed["info"] {
  const types = Object.entries({ success: "boolean", failure: "boolean", instruction: "string" });
  return Object.fromEntries(types.flatMap(([key, type]) => (typeof info[key] === type ? [[key, info[key]]] : [])));
}

/** An official session: each hidden episode once, in order, whatever the agent does. */
export class Session implements Play {
  readonly isOfficial = true;
  isOver = false;
  private readonly outcomes: HostedOutcome[] = [];
  /** Those applied in the episode under way, if there is one. */
  private actions: Float64Array[] | undefined;
  private openScenario = 0;
  /** Why it failed, which a full disk keeps from the database for a while. */
  private failure: string | undefined;

  private constructor(
    private readonly services: Services,
    readonly attempt: BegunAttempt,
    private readonly manifest: Manifest,
    private readonly selection: Selection,
    private env: HostedEnv,
  ) {}

  /** Opens the simulator first, so that nothing is charged where that fails. */
  static async start(services: Services, unused: StoredAttempt, account: string): Promise<Session> {
    const { store, ledger, library } = services;
    const benchmark = await library.reopen(unused.pinned, account);
    const selection = await benchmark.select(unused.pinned.task.env_config, account);
    const env = await selection.openEnv(0, { hidden: true });
    try {
      return store.database.transaction(() => {
        const attempt = ledger.begin(unused, "interactive");
        ledger.charge(attempt);
        return new Session(services, attempt, benchmark.manifest, selection, env);
      });
    } catch (error) {
      await env.close();
      throw error;
    }
  }

  describe(): EnvDescription {
    return { spec: this.env.spec, scenario: this.selection.scenarios[this.openScenario].name, manifest: this.manifest };
  }

  async reset(): Promise<ResetResponse> {
    if (this.actions) await this.hidden(() => this.endEpisode(ABANDONED));
    return this.hidden(async () => {
      const { scenario, episode } = this.place(this.outcomes.length);
      if (scenario !== this.openScenario) {
        await this.env.close();
        this.env = await this.selection.openEnv(scenario, { hidden: true });
        this.openScenario = scenario;
      }
      const key = this.services.ledger.keyOf(this.attempt);
      const frame = await this.env.reset(hiddenSeed(key, scenario, episode, this.attempt.pinned.seedBits), {});
      this.actions = [];
      const place = { scenario: this.describe().scenario, episode, seedIgnored: true };
      return resetReply(this.env.spec, { ...frame, info: publicInfo(frame) }, place);
    });
  }

  async step({ action }: StepRequest): Promise<StepResponse> {
    this.checkRunning();
    const log = this.actions;
    if (!log) throw noEpisode();
    let actions: Float64Array[];
    try {
      actions = readActions(action, this.env.spec.actionSpace, this.services.limits.chunk);
    } catch (error) {
      if (!(error instanceof BenchwrightError) || error.code !== "bad-action") throw error;
      await this.hidden(() => this.endEpisode({ code: "bad-action", message: "" }));
      throw new BenchwrightError("bad-action", `${error.message} The episode has ended, and counts at its worst.`);
    }
    return this.hidden(async () => {
      const steps = await this.env.step(actions);
      for (const applied of actions.slice(0, steps.rewards.length)) log.push(applied);
      if (steps.terminated || steps.truncated) await this.endEpisode(steps.fault);
      return stepReply(this.env.spec, { ...steps, info: { ...publicInfo(steps), fault: steps.fault?.code } });
    });
  }

  /** Unless the attempt has already ended, every episode that is left counts as abandoned. */
  async close(reason: string): Promise<void> {
    const { store } = this.services;
    if (this.isOver || store.attempts.get(this.attempt.id).finishedAt) return this.release();
    await this.hidden(async () => {
      if (this.actions) this.record(await this.env.outcome(), ABANDONED);
      store.database.transaction(() => {
        while (this.outcomes.length < totalEpisodes(this.attempt.pinned)) this.record(NEVER_BEGUN, ABANDONED);
      });
      await this.complete(`${reason} The episodes that were left count at their worst.`);
    });
  }

  private place(index: number): { scenario: number; episode: number } {
    const each = this.attempt.pinned.task.n_episodes;
    return { scenario: Math.floor(index / each), episode: index % each };
  }

  private checkRunning(): void {
    if (!this.isOver) return;
    const stored = this.services.store.attempts.get(this.attempt.id);
    throw attemptOver(
      stored.finishedAt ? stored : { ...stored, state: this.failure ? "failed" : "done", reason: this.failure },
    );
  }

  /** Whatever goes wrong in `work` is the evaluator's fault, and its text goes nowhere. */
  private async hidden<T>(work: () => Promise<T>): Promise<T> {
    this.checkRunning();
    try {
      return await work();
    } catch (error) {
      throw await this.interrupt(error);
    }
  }

  /** It is over even where its ending cannot be stored, or it would later expire and be scored. */
  private async interrupt(error: unknown): Promise<BenchwrightError> {
    try {
      this.failure = this.services.ledger.failHidden(this.attempt, error);
      return new BenchwrightError("session-interrupted", this.failure);
    } finally {
      await this.release();
    }
  }

  private record(summary: Omit<HostedOutcome, "episode">, fault?: EpisodeFault): void {
    const { scenario, episode } = this.place(this.outcomes.length);
    const { info, ...outcome } = { ...summary, episode, success: summary.success && !fault, fault };
    const actions = Float64Array.from((this.actions ?? []).flatMap((action) => [...action]));
    this.services.store.episodes.add(this.attempt.id, scenario, outcome, actions);
    this.outcomes.push({ ...outcome, info });
    this.actions = undefined;
  }

  private async endEpisode(fault?: EpisodeFault): Promise<void> {
    this.record(await this.env.outcome(), fault);
    if (this.outcomes.length === totalEpisodes(this.attempt.pinned)) await this.complete();
  }

  private async complete(reason?: string): Promise<void> {
    const measurement = (await this.env.measure?.(this.outcomes)) ?? measureRun(this.selection, this.outcomes);
    await this.services.ledger.complete(this.attempt, measurement, reason);
    await this.release();
  }

  private async release(): Promise<void> {
    this.isOver = true;
    this.outcomes.length = 0;
    await this.env.close();
  }
}
