import type { Observation, SimulatedEnv } from "../../benchmark/env.ts";
import type { Seed } from "../../math/rng.ts";
import type { Vec3 } from "../../math/vector.ts";
import { breaksPhysics } from "../../physics/divergence.ts";
import { captureFrame, solidPoses } from "../../physics/visuals-frame.ts";
import type { PolicyDriver } from "../../policy/policy-driver.ts";
import { faultOf } from "../../policy/policy-fault.ts";
import { readClause } from "../../rollout/trace.ts";
import type { EpisodeFault } from "../../scoring/episode.ts";
import { drivenAction, pullForce } from "./hand-control.ts";
import type { Ending, Hands, Moment, Row } from "./simulation.ts";

/** Going back costs at most this many steps. */
const CHECKPOINT_EVERY = 10;

/** All that one step was given. */
export interface Input {
  action: Float64Array;
  push?: { body: number; force: Vec3 };
  byHand?: boolean;
}

interface TakePlan {
  seed: Seed;
  /** The inputs of the first steps, whatever the policy says. */
  prelude: readonly Input[];
  /** Gives the later actions: a policy, the user's hands, or nothing, which ends the episode with its prelude. */
  sequel: PolicyDriver | "hand" | { fault?: EpisodeFault };
}

/** One episode that can be shown at any of its steps. It keeps inputs, and simulates again from a checkpoint. */
export class Take {
  step = 0;
  readonly inputs: Input[] = [];
  private ending?: Ending;
  private touched = false;
  private observation: Observation;
  private readonly checkpoints: (() => void)[] = [];
  private readonly rows: Row[] = [];
  private rowsSent = 0;

  constructor(
    private readonly env: SimulatedEnv,
    private readonly plan: TakePlan,
  ) {
    this.observation = env.reset({ seed: plan.seed }).observation;
    this.keep(0);
  }

  /** Stops short of `target` at the episode's end, or once `shouldYield` says so. */
  async goTo(target: number, hands: Hands, shouldYield: () => boolean = () => false): Promise<void> {
    const known = Math.min(target, this.inputs.length);
    if (known < this.step || known - this.step > CHECKPOINT_EVERY) this.rewind(known);
    while (this.step < known) this.apply(this.inputs[this.step]);
    while (this.step < target && !this.ending) {
      await this.extend(hands);
      if (shouldYield()) break;
    }
  }

  moment(): Moment {
    const { values, holds } = this.rows[this.step];
    const firstRow = this.rowsSent;
    this.rowsSent = this.rows.length;
    return {
      step: this.step,
      visuals: captureFrame(this.env.physics),
      clauses: this.env.clauses.map((clause, place) => ({
        value: values[place],
        holds: clause.kind === "condition" ? holds[place] : undefined,
        shapes: clause.shapes(),
      })),
      firstRow,
      rows: this.rows.slice(firstRow),
      touched: this.touched,
      ending: this.ending,
    };
  }

  sampleStarts(seeds: readonly number[]): Float32Array[] {
    const { env } = this;
    const comeBack = env.checkpoint();
    try {
      return seeds.map((seed) => {
        env.reset({ seed });
        return solidPoses(env.physics);
      });
    } finally {
      // A checkpoint leaves out what a reset does to the model.
      env.reset({ seed: this.plan.seed });
      comeBack();
    }
  }

  private async extend(hands: Hands): Promise<void> {
    const { prelude, sequel } = this.plan;
    if (typeof sequel === "object" && this.step === prelude.length) return this.end(sequel.fault);
    let action: Float64Array | undefined;
    try {
      // It is asked during the prelude too, so that its own state keeps pace.
      if (typeof sequel === "function") action = await sequel(this.observation);
    } catch (error) {
      return this.end(faultOf(error));
    }
    const input = prelude[this.step] ?? this.inputFrom(action, hands);
    try {
      const { reward, terminated, truncated, observation } = this.apply(input);
      this.observation = observation;
      this.inputs.push(input);
      this.touched ||= input.byHand === true;
      this.keep(reward);
      if (terminated || truncated) this.end();
    } catch (error) {
      if (!breaksPhysics(error)) throw error;
      this.rewind(this.inputs.length);
      await this.goTo(this.inputs.length, {});
      this.end({ code: "diverged", message: error.message });
    }
  }

  private inputFrom(action: Float64Array | undefined, { pull, sticks = [] }: Hands): Input {
    return {
      action: action ?? drivenAction(this.env, sticks, this.inputs.at(-1)?.action),
      push: pull && { body: pull.body, force: pullForce(this.env, pull) },
      byHand: !action || pull !== undefined,
    };
  }

  private apply({ action, push }: Input): ReturnType<SimulatedEnv["step"]> {
    const { data } = this.env.physics;
    if (push) data.xfrc_applied.set(push.force, 6 * push.body);
    const result = this.env.step(action);
    if (push) data.xfrc_applied.set([0, 0, 0], 6 * push.body);
    this.step++;
    return result;
  }

  private keep(reward: number): void {
    const { clauses } = this.env;
    const holds = clauses.map((clause) => clause.kind === "condition" && clause.holds());
    this.rows.push({ reward, values: clauses.map(readClause), holds });
    if (this.step % CHECKPOINT_EVERY === 0) this.checkpoints.push(this.env.checkpoint());
  }

  private rewind(step: number): void {
    const checkpoint = Math.floor(step / CHECKPOINT_EVERY);
    this.checkpoints[checkpoint]();
    this.step = checkpoint * CHECKPOINT_EVERY;
  }

  private end(fault?: EpisodeFault): void {
    this.ending = { ...this.env.summary(), ...(fault && { fault, success: false }) };
  }
}
