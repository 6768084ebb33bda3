import { type LiveCondition, type Stage, type Timed, together } from "../benchmark/declaration.ts";
import type { SimulatedEnv } from "../benchmark/env.ts";
import type { Frame } from "../benchmark/frame.ts";
import { defaultObservation, type ObservationTerm } from "../benchmark/observer.ts";
import { BenchmarkProtocol, type SimEngine, StepInfo } from "../benchmark/protocol.ts";
import { createStage, ProtocolEnv, substepsFor } from "../benchmark/protocol-env.ts";
import type { Path } from "../document/diagnostic.ts";
import { BenchwrightError } from "../document/error.ts";
import type { Rng } from "../math/rng.ts";
import { createController } from "../robots/controllers.ts";
import type { World } from "../robots/world.ts";
import type { BoundSpec } from "./grammar.ts";
import { controllerConfig } from "./words/action.ts";
import { buildCollisionRate, buildOwnMetric } from "./words/metrics.ts";
import { buildSpl } from "./words/navigation.ts";
import { buildStart } from "./words/start.ts";

class SpecProtocol extends BenchmarkProtocol {
  readonly maxSteps: number;
  readonly supportedRobots: readonly string[];
  readonly defaultRobot: string;
  override readonly instruction: string;
  override readonly terminateOnSuccess: boolean;

  readonly #stage: Stage;
  readonly #success: LiveCondition | undefined;
  readonly #failure: LiveCondition | undefined;
  readonly #terms: (() => number)[];
  readonly #history: Required<Timed>;
  readonly #makeStart: (rng: Rng) => void;

  constructor(spec: BoundSpec, stage: Stage) {
    super();
    this.maxSteps = spec.max_steps;
    this.supportedRobots = spec.supported_robots;
    this.defaultRobot = spec.default_robot ?? stage.robot?.name ?? "";
    this.instruction = spec.instruction;
    this.terminateOnSuccess = spec.terminate_on_success;
    this.#stage = stage;
    this.#success = spec.success?.build(stage);
    this.#failure = spec.failure?.build(stage);
    const terms = spec.dense_reward.map((term) => term.build(stage));
    this.#terms = terms.map(({ value }) => value);
    this.#history = together([this.#success ?? {}, this.#failure ?? {}, ...terms]);
    this.#makeStart = buildStart(spec.init_state, stage);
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

/** Gives an error of `build` the path of the words that cause it. */
export function blaming<T>(path: Path, build: () => T): T {
  try {
    return build();
  } catch (error) {
    throw error instanceof BenchwrightError
      ? new BenchwrightError(error.code, error.message, { ...error.details, path })
      : error;
  }
}

function buildObservation(spec: BoundSpec, stage: Stage, namedFrames: ReadonlyMap<string, Frame>): ObservationTerm[] {
  const { physics } = stage;
  if (!spec.observation) {
    const positions = [...namedFrames].map(([word, frame]) => ({
      name: `${word}_pos`,
      size: 3,
      read: () => frame.position(physics),
    }));
    return defaultObservation(physics, positions);
  }
  const taken = new Set<string>();
  return spec.observation.map((call) =>
    blaming(call.path, () => {
      const term = call.build(stage);
      if (taken.has(term.name))
        throw new BenchwrightError("repeated-item", `Two terms are called "${term.name}". Give this one a name.`);
      // An object would list such a key first, whatever its place in the spec.
      if (/^\d+$/.test(term.name)) throw new BenchwrightError("bad-value", "A term's name cannot be a number.");
      taken.add(term.name);
      return term;
    }),
  );
}

/** The env owns the world's physics from here on. */
export function createSpecEnv(spec: BoundSpec, world: World, namedFrames: ReadonlyMap<string, Frame>): SimulatedEnv {
  const substeps = substepsFor(world.physics, spec.control_hz);
  const controller = blaming(["action"], () =>
    createController(controllerConfig(spec.action), world.physics, world.robot, substeps),
  );
  const stage = createStage(world, controller, substeps);
  const { navigation } = spec;
  return new ProtocolEnv({
    stage,
    controller,
    benchmark: new SpecProtocol(spec, stage),
    metrics: [
      ...(navigation ? [blaming(["navigation"], () => buildSpl(navigation, stage))] : []),
      ...(spec.collision ? [buildCollisionRate(spec.collision, stage)] : []),
      ...[...spec.metrics].map(([name, metric]) => buildOwnMetric(name, metric, stage)),
    ],
    // What is only observed is no clause of the benchmark.
    observation: buildObservation(spec, { ...stage, clauses: [] }, namedFrames),
  });
}
