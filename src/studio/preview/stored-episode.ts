import { counted } from "../../core/counted.ts";
import { BenchwrightError } from "../../core/error.ts";
import type { CameraView, SimulatedEnv } from "../../env/env.ts";
import { rowsOf } from "../../policy/observation-layout.ts";
import type { PolicyDriver } from "../../policy/policy-driver.ts";
import { resimulate } from "../../runs/resimulate.ts";
import { frameShower, StateLog, type States } from "../../runs/trace.ts";
import type { EpisodeOutcome } from "../../scoring/episode.ts";
import { type Painting, paint } from "./paint.ts";
import type { Input } from "./seekable-episode.ts";
import type { RecordedEpisode, Row } from "./simulation.ts";

function simulateStates(env: SimulatedEnv, actions: Float64Array[]): States {
  const log = new StateLog(env);
  resimulate(env, actions, ({ reward }) => log.add(reward), log.judge);
  return log.finish();
}

/** Gives a finished episode's actions again, whatever they now lead to. */
export function repeatActions({ trace, outcome }: RecordedEpisode, env: SimulatedEnv): PolicyDriver {
  const actions = rowsOf(trace.actions, outcome.steps).values();
  const width = env.actionSpace.low.length;
  return async () => {
    const { value: action } = actions.next();
    if (!action) throw new Error("The recorded actions end here.");
    if (action.length !== width)
      throw new Error(`The recorded actions have ${counted(action.length, "number")}, and an action now has ${width}.`);
    return action;
  };
}

/** A finished episode, posed from its states. It shows what happened then, whatever its actions would lead to now. */
export class StoredEpisode {
  step = 0;
  /** No hand can change it. */
  readonly inputs: readonly Input[] = [];
  readonly knownInputs = this.inputs;
  readonly rows: Row[];
  readonly outcome: EpisodeOutcome;
  private readonly showFrame: (step: number) => void;

  constructor(
    private readonly env: SimulatedEnv,
    { seed, trace, outcome }: RecordedEpisode,
  ) {
    env.reset({ seed });
    const states = trace.states ?? simulateStates(env, rowsOf(trace.actions, outcome.steps));
    this.outcome = { ...env.summary(), ...outcome };
    const { qpos, mocap, rewards, clauses, columns } = states;
    const { data } = env.physics;
    const widths = [data.qpos.length, data.mocap_pos.length + data.mocap_quat.length];
    if ([qpos, mocap].some((stored, place) => stored.length !== rewards.length * widths[place]))
      throw new BenchwrightError(
        "bad-recording",
        "The recorded states are of other joints or mocap bodies than this scene has.",
      );
    if (!trace.states) env.reset({ seed });
    this.showFrame = frameShower(env, states);
    const places = env.clauses.map(({ path }) => columns.findIndex((column) => String(column.path) === String(path)));
    this.rows = rowsOf(clauses, rewards.length).map((stored, step) => {
      const values = places.map((place) => stored[place] ?? Number.NaN);
      return { reward: rewards[step], values, holds: values.map((margin, place) => this.held(place, margin, step)) };
    });
    this.goTo(0);
  }

  goTo(target: number): void {
    this.step = Math.min(target, this.outcome.steps);
    this.showFrame(this.step);
  }

  /** No observation was stored, so the camera draws the pose. */
  paint({ term, isBottomUp: _, ...request }: CameraView): Painting {
    return paint(this.env.render(request).data, { term, ...request }, this.env.physics.index.bodies);
  }

  /** A margin of 0 allows either answer, so a leaf is asked. A group, such as a finished sequence, holds there. */
  private held(place: number, margin: number, step: number): boolean {
    const clause = this.env.clauses[place];
    if (clause.kind !== "condition") return false;
    if (margin !== 0 || !clause.isLeaf) return margin >= 0;
    this.goTo(step);
    return clause.holds();
  }
}
