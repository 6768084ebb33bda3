import type { CameraView, Observation, SimulatedEnv, StepResult } from "../../env/env.ts";
import type { Seed } from "../../math/rng.ts";
import type { Vec3 } from "../../math/vector.ts";
import type { PolicyDriver } from "../../policy/policy-driver.ts";
import { faultOf } from "../../policy/policy-fault.ts";
import { blameStepError } from "../../runs/divergence.ts";
import { readClause } from "../../runs/trace.ts";
import type { EpisodeFault, EpisodeOutcome } from "../../scoring/episode.ts";
import { drivenAction, pullForce } from "./hand-control.ts";
import { type Painting, paint } from "./paint.ts";
import type { Hands, Row } from "./simulation.ts";

/** Going back costs at most this many steps. */
const CHECKPOINT_EVERY = 10;

/** All that one step was given. */
export interface Input {
  action: Float64Array;
  push?: { body: number; force: Vec3 };
  byHand?: boolean;
}

type Reading = Omit<Row, "reward">;

/** A live episode that can be shown at any of its steps. It keeps inputs, and simulates again from a checkpoint. */
export class SeekableEpisode {
  step = 0;
  readonly inputs: Input[] = [];
  readonly rows: Row[] = [];
  outcome?: EpisodeOutcome;
  private observation: Observation;
  private readonly checkpoints: (() => void)[] = [];

  /** `prelude` has the inputs of the first steps. The policy gives the later ones or, without one, the user's hands. */
  constructor(
    private readonly env: SimulatedEnv,
    private readonly seed: Seed,
    private readonly prelude: readonly Input[],
    private readonly policy?: PolicyDriver,
  ) {
    this.observation = env.reset({ seed }).observation;
    this.keep(0);
  }

  /** With those of the prelude that it has not reached, or ended before. */
  get knownInputs(): readonly Input[] {
    return this.inputs.length < this.prelude.length ? this.prelude : this.inputs;
  }

  /** Stops short of `target` at the episode's end, or once `shouldYield` says so. */
  async goTo(target: number, hands: Hands, shouldYield: () => boolean = () => false): Promise<void> {
    const known = Math.min(target, this.inputs.length);
    if (known < this.step || known - this.step > CHECKPOINT_EVERY) this.rewind(known);
    while (this.step < known) this.apply(this.inputs[this.step]);
    while (this.step < target && !this.outcome) {
      await this.extend(hands);
      if (shouldYield()) break;
    }
  }

  /** The very picture that the policy gets at this step. */
  paint(view: CameraView): Painting {
    return paint(this.observation[view.term], view, this.env.physics.index.bodies);
  }

  private async extend({ pull, sticks = [] }: Hands): Promise<void> {
    let action: Float64Array | undefined;
    try {
      // It is asked during the prelude too, so that its own state keeps pace.
      action = await this.policy?.(this.observation);
    } catch (error) {
      return this.end(faultOf(error));
    }
    const input = this.prelude[this.step] ?? {
      action: action ?? drivenAction(this.env, sticks, this.inputs.at(-1)?.action),
      push: pull && { body: pull.body, force: pullForce(this.env, pull) },
      byHand: !action || pull !== undefined,
    };
    try {
      let judged: Reading | undefined;
      const { reward, terminated, truncated } = this.apply(input, () => {
        judged = this.read();
      });
      this.inputs.push(input);
      this.keep(reward, judged);
      if (terminated || truncated) this.end();
    } catch (error) {
      const fault = blameStepError(error, this.env, { seed: this.seed }, this.inputs.length + 1);
      this.rewind(this.inputs.length);
      await this.goTo(this.inputs.length, {});
      this.end(fault);
    }
  }

  private apply({ action, push }: Input, onJudged?: () => void): StepResult {
    // It is added, since an event may be pushing the same body.
    const addPush = (sign: number): void => {
      const { xfrc_applied } = this.env.physics.data;
      if (push)
        for (const [axis, newtons] of push.force.entries()) xfrc_applied[6 * push.body + axis] += sign * newtons;
    };
    addPush(1);
    const result = this.env.step(action, onJudged);
    addPush(-1);
    this.step++;
    this.observation = result.observation;
    return result;
  }

  private read(): Reading {
    const { clauses } = this.env;
    const holds = clauses.map((clause) => clause.kind === "condition" && clause.holds());
    return { values: clauses.map(readClause), holds };
  }

  private keep(reward: number, reading = this.read()): void {
    this.rows.push({ reward, ...reading });
    if (this.step % CHECKPOINT_EVERY !== 0) return;
    const [restore, observation] = [this.env.checkpoint(), this.observation];
    this.checkpoints.push(() => {
      restore();
      // Only the env's present observation can still draw its pictures.
      this.observation = observation;
    });
  }

  private rewind(step: number): void {
    const checkpoint = Math.floor(step / CHECKPOINT_EVERY);
    this.checkpoints[checkpoint]();
    this.step = checkpoint * CHECKPOINT_EVERY;
  }

  private end(fault?: EpisodeFault): void {
    this.outcome = { ...this.env.summary(), ...(fault && { fault, success: false }) };
  }
}
