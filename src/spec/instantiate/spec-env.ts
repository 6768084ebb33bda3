import { BenchwrightError } from "../../core/error.ts";
import type { SimulatedEnv } from "../../env/env.ts";
import { type Hook, type Timed, together } from "../../env/hooks.ts";
import { defaultObservation, type LazyTerm, type ObservationTerm } from "../../env/observer.ts";
import { BenchmarkProtocol, type SimEngine, StepInfo } from "../../env/protocol.ts";
import { ProtocolEnv } from "../../env/protocol-env.ts";
import type { Frame } from "../../env/scene/frame.ts";
import type { Stage } from "../../env/stage.ts";
import { createStage, substepsFor } from "../../env/stage.ts";
import type { Rng } from "../../math/rng.ts";
import type { World } from "../../robots/world.ts";
import { blaming } from "../blaming.ts";
import type { BoundSpec } from "../grammar.ts";
import { buildController } from "../vocabulary/action.ts";
import { cameraPlacer, MOST_CAMERAS, requireFewPixels } from "../vocabulary/cameras.ts";
import type { LiveCondition } from "../vocabulary/declaration.ts";
import { buildCollisionRate, buildOwnMetric } from "../vocabulary/metrics.ts";
import { buildStart } from "../vocabulary/start.ts";
import type { Variable } from "../vocabulary/variables.ts";
import { buildEvent, modelKeeper } from "./live-event.ts";
import { buildVariables, type LiveVariables, observeVariable } from "./live-variables.ts";
import { type Phrase, speak } from "./sentence.ts";

class SpecProtocol extends BenchmarkProtocol {
  readonly maxSteps: number;
  readonly supportedRobots: readonly string[];
  readonly defaultRobot: string;
  override readonly terminateOnSuccess: boolean;

  readonly #stage: Stage;
  readonly #success: LiveCondition | undefined;
  readonly #failure: LiveCondition | undefined;
  readonly #terms: (() => number)[];
  readonly #history: Required<Timed>;
  readonly #makeStart: (rng: Rng) => void;

  constructor(spec: BoundSpec, stage: Stage, variables: LiveVariables, sentence: readonly Phrase[] | undefined) {
    super();
    this.maxSteps = spec.max_steps;
    this.supportedRobots = spec.supported_robots;
    this.defaultRobot = spec.default_robot ?? stage.robots[0]?.name ?? "";
    const speakNow = sentence && ((): string => speak(sentence, stage, variables.optionOf));
    // Until there is an episode, the sentence has the variables' names in it.
    Object.defineProperty(this, "instruction", {
      get: () => (variables.isDrawn() && speakNow?.()) || spec.instruction,
    });
    this.terminateOnSuccess = spec.terminate_on_success;
    this.#stage = stage;
    this.#success = spec.success?.build(stage);
    this.#failure = spec.failure?.build(stage);
    const terms = spec.dense_reward.map((term) => term.build(stage));
    this.#terms = terms.map(({ value }) => value);
    this.#history = together([this.#success ?? {}, this.#failure ?? {}, ...terms]);
    const placeCameras = buildCameras(spec, stage);
    function prepare(): void {
      variables.drawFirst();
      variables.moveBodies();
      placeCameras();
    }
    const makeStart = buildStart(spec.init_state, stage, prepare);
    this.#makeStart = (rng) => {
      makeStart(rng);
      // A keyframe puts mocap bodies back.
      variables.moveBodies();
    };
  }

  override onEpisodeStart(_sim: SimEngine, rng: Rng): void {
    this.#makeStart(rng);
    this.#stage.physics.forward();
    this.#history.start();
  }

  onStep(): StepInfo {
    this.#history.advance();
    let reward = 0;
    for (const term of this.#terms) reward += term();
    return new StepInfo({ reward });
  }

  isSuccess(): boolean {
    return this.#success?.holds() ?? false;
  }

  override isFailure(): boolean {
    return this.#failure?.holds() ?? false;
  }
}

/** Places the spec's cameras, and gives what does so again after a reset. */
function buildCameras({ cameras }: BoundSpec, { physics }: Stage): () => void {
  if (cameras.size > MOST_CAMERAS)
    throw new BenchwrightError("too-large", `A spec adds at most ${MOST_CAMERAS} cameras.`, { path: ["cameras"] });
  const placers = [...cameras].map(([name, camera]) =>
    blaming(["cameras", name], () => cameraPlacer(physics, name, camera)),
  );
  function place(): void {
    for (const placer of placers) placer();
  }
  place();
  return place;
}

function buildObservation(
  spec: BoundSpec,
  stage: Stage,
  { namedFrames, untold }: SpecFacts,
): (ObservationTerm | LazyTerm)[] {
  const { physics } = stage;
  if (!spec.observation) {
    const positions = [...namedFrames].map(([word, frame]) => ({
      name: `${word}_pos`,
      size: 3,
      read: () => frame.position(physics),
    }));
    return defaultObservation(physics, [...positions, ...untold.map((variable) => observeVariable(variable, stage))]);
  }
  const taken = new Set<string>();
  const terms = spec.observation.map((call) =>
    blaming(call.path, () => {
      const term = call.build(stage);
      const { name } = "space" in term ? term.space : term;
      if (taken.has(name))
        throw new BenchwrightError("repeated-item", `Two terms are called "${name}". Give this one a name.`);
      // An object would list such a key first, whatever its place in the spec.
      if (/^\d+$/.test(name)) throw new BenchwrightError("bad-value", "A term's name cannot be a number.");
      taken.add(name);
      return term;
    }),
  );
  blaming(["observation"], () => requireFewPixels(terms.filter((term) => "space" in term)));
  return terms;
}

function buildEvents(events: BoundSpec["events"], stage: Stage): Hook[] {
  const keeper = modelKeeper(stage.physics);
  const hooks = events.map((event) => blaming(event.path, () => buildEvent(event, stage, keeper.note)));
  return hooks.some(({ editsModel }) => editsModel) ? [keeper, ...hooks] : hooks;
}

/** What binding a spec finds beside its values. */
export interface SpecFacts {
  namedFrames: ReadonlyMap<string, Frame>;
  variables: ReadonlyMap<string, Variable>;
  /** Those that the goal, the reward or a metric depends on, and that the instruction does not name. */
  untold: readonly Variable[];
  /** The instruction, where it has variables. */
  sentence?: readonly Phrase[];
}

/** The env owns the world's physics from here on. */
export function createSpecEnv(spec: BoundSpec, world: World, facts: SpecFacts): SimulatedEnv {
  const { physics } = world;
  const substeps = substepsFor(physics, spec.control_hz);
  const controller = buildController(spec, world, substeps * physics.index.timestep);
  const stage = createStage(world, controller.channels.length, substeps);
  const { navigation } = spec;
  const variables = buildVariables(facts.variables, spec.variables, stage);
  const benchmark = new SpecProtocol(spec, stage, variables, facts.sentence);
  const hooks = [variables, ...buildEvents(spec.events, stage)];
  return new ProtocolEnv({
    stage,
    controller,
    benchmark,
    hooks,
    keepsNoAction: true,
    hasOwnSentences: facts.sentence !== undefined,
    metrics: [
      ...(navigation ? [blaming(["navigation"], () => navigation.build(stage))] : []),
      ...(spec.collision ? [buildCollisionRate(spec.collision, stage)] : []),
      ...[...spec.metrics].map(([name, metric]) => buildOwnMetric(name, metric, stage)),
    ],
    // What is only observed is no clause of the benchmark.
    observation: buildObservation(spec, { ...stage, clauses: [] }, facts),
  });
}
