import { BenchwrightError } from "../core/error.ts";
import { requireNumbers, requireOptions } from "../core/options.ts";
import type { Space } from "../core/space.ts";
import { isRecord, quote } from "../core/values.ts";
import { clamp } from "../math/portable.ts";
import { createRng, type Seed } from "../math/rng.ts";
import { copyInto } from "../math/vector.ts";
import type { Physics } from "../physics/physics.ts";
import type { PictureKind, PictureRequest, Pictures } from "../render/picture.ts";
import { actionSpace, type Controller, drive } from "../robots/control/controller.ts";
import type { Robot } from "../robots/robot.ts";
import type { EpisodeOutcome } from "../scoring/episode.ts";
import { batchAllocator } from "./batch-allocator.ts";
import type { Clause } from "./clause.ts";
import type {
  Action,
  CameraView,
  EpisodeInfo,
  Observation,
  RecordedState,
  ResetOptions,
  ResetResult,
  SimulatedEnv,
  StepResult,
} from "./env.ts";
import { type Hook, type Timed, together } from "./hooks.ts";
import { type LazyTerm, type ObservationTerm, Observer } from "./observer.ts";
import { type BenchmarkProtocol, NO_INFO, type SimEngine, StepInfo } from "./protocol.ts";
import { createSimEngine } from "./sim-engine.ts";
import type { Stage } from "./stage.ts";
import { StateHash } from "./state-hash.ts";

/** A metric beyond the three that every benchmark has. */
export interface EpisodeMetric extends Hook {
  name: string;
  value(success: boolean): number;
}

/** What makes a protocol an env. */
export interface EnvParts {
  stage: Stage;
  controller: Controller;
  benchmark: BenchmarkProtocol;
  observation: readonly (ObservationTerm | LazyTerm)[];
  metrics?: readonly EpisodeMetric[];
  hooks?: readonly Hook[];
  /** Whether episodes differ in their instruction, which `info` then carries. */
  hasOwnSentences?: boolean;
  /** Whether the benchmark keeps no action, so that it need not be given a copy of its own at each step. */
  keepsNoAction?: boolean;
  /** The keys that `reset` accepts as options. */
  resetOptions?: readonly string[];
}

interface Episode {
  steps: number;
  reward: number;
  success: boolean;
  failure: boolean;
  isOver: boolean;
  observation: Observation;
}

/** No episode has it. */
const IMAGINED_SEED = -1n;

function badAnswer(hook: string, expected: string, answer: unknown): BenchwrightError {
  const given = answer instanceof Promise ? "a promise" : quote(answer);
  return new BenchwrightError("invalid-benchmark", `${hook} must return ${expected}, not ${given}.`);
}

function verdict(hook: string, answer: unknown): boolean {
  // A distance or a promise would pass for true at nearly every step.
  if (typeof answer !== "boolean") throw badAnswer(hook, "true or false", answer);
  return answer;
}

/** The one stepping function: practice, official scoring, replay and planning all go through it. */
export class ProtocolEnv implements SimulatedEnv {
  readonly physics: Physics;
  readonly robots: readonly Robot[];
  readonly clauses: readonly Clause[];
  readonly controlPeriod: number;
  readonly maxSteps: number;
  readonly actionSpace: Space;
  readonly observationSpaces: readonly Space[];
  readonly observedViews: readonly CameraView[];

  readonly #parts: EnvParts;
  readonly #sim: SimEngine;
  readonly #history: Required<Timed>;
  readonly #beforeStep: (() => void)[];
  readonly #afterStep: Required<Hook>["afterStep"][];
  readonly #afterSubstep: Hook["afterSubstep"];
  readonly #observer: Observer;
  readonly #actionForBenchmark: () => Float64Array;
  readonly #hash = new StateHash();
  #episode: Episode | undefined;
  #nextSeed = 0n;
  #isClosed = false;

  constructor(parts: EnvParts) {
    const { stage, controller, benchmark, observation, metrics = [], hooks = [] } = parts;
    this.#parts = parts;
    this.physics = stage.physics;
    this.robots = stage.robots;
    this.clauses = stage.clauses;
    this.controlPeriod = stage.controlPeriod;
    this.maxSteps = benchmark.maxSteps;
    this.actionSpace = actionSpace(controller);
    this.#observer = new Observer(observation);
    this.observationSpaces = this.#observer.spaces;
    this.observedViews = observation.flatMap((term) => ("space" in term ? (term.view ?? []) : []));
    const { length } = controller.channels;
    const nextAction = batchAllocator(() => new Float64Array(length), length);
    this.#actionForBenchmark = () => {
      if (parts.keepsNoAction) return stage.action.clipped;
      const action = nextAction();
      copyInto(action, stage.action.clipped);
      return action;
    };
    this.#sim = createSimEngine(stage);
    const all: Hook[] = [...hooks, ...observation, ...metrics];
    this.#history = together(all);
    this.#beforeStep = all.flatMap((hook) => hook.beforeStep ?? []);
    this.#afterStep = all.flatMap((hook) => hook.afterStep ?? []);
    const watchers = all.flatMap((hook) => hook.afterSubstep ?? []);
    if (watchers.length > 0) {
      this.#afterSubstep = (taken) => {
        for (const watch of watchers) watch(taken);
      };
    }
  }

  get instruction(): string {
    return this.#parts.benchmark.instruction ?? "";
  }

  reset(given: ResetOptions = {}): ResetResult {
    requireOptions("option", given, ["seed", "options"]);
    const { seed, options = {} } = given;
    const { stage, benchmark, controller, resetOptions = [] } = this.#parts;
    if (this.#isClosed) throw new BenchwrightError("closed", "The env is closed.");
    requireOptions("reset option", options, resetOptions);
    const rng = createRng(this.#takeSeed(seed));

    this.#episode = this.#observer.current = undefined;
    stage.episode.seed = rng.seed;
    this.physics.reset();
    for (const robot of this.robots) robot.goHome();
    this.physics.forward();
    benchmark.onEpisodeStart(this.#sim, rng, options);
    this.physics.forward();
    controller.start?.();
    this.#history.start();

    const observation = this.#observer.observe();
    this.#episode = { steps: 0, reward: 0, success: false, failure: false, isOver: false, observation };
    this.#hash.restart();
    // Poses too, because a body that is placed by an edit of the model leaves no mark on the state.
    this.#hash.add(this.physics.data.xpos);
    this.#hashState();
    return { observation, info: this.#withInstruction(this.#judge()) };
  }

  step(action: Action, onJudged?: () => void): StepResult {
    const episode = this.#current();
    if (episode.isOver) throw new BenchwrightError("episode-over", "The episode is over. Call reset to start another.");
    this.#takeAction(action);
    // It stays over if the physics throws.
    episode.isOver = true;
    for (let at = 0; at < this.#beforeStep.length; at++) this.#beforeStep[at]();
    const { stage, controller } = this.#parts;
    drive(this.physics, controller, stage.action.clipped, stage.substeps, this.#afterSubstep);
    return this.#conclude(episode, onJudged);
  }

  scoreState(state: RecordedState, action: Action = new Float64Array(this.actionSpace.low.length)): StepResult {
    const episode = this.#current();
    const { data } = this.physics;
    const given = (["qpos", "qvel", "ctrl", "mocap_pos"] as const).filter(
      (key) => key === "qpos" || state[key] !== undefined,
    );
    // Recordings hold `mocap_pos` flat or as a row for each body.
    const values = given.map((key) => Array.from(state[key] ?? []).flat());
    for (const [place, key] of given.entries()) requireNumbers(key, values[place], data[key].length, "bad-state");
    this.#takeAction(action);
    data.qvel.fill(0);
    for (const [place, key] of given.entries()) data[key].set(values[place]);
    return this.#conclude(episode);
  }

  render<Kind extends PictureKind = "rgb">(request: PictureRequest<Kind>): Pictures[Kind] {
    this.#current();
    // A benchmark may have moved a marker since poses were computed.
    this.physics.forward();
    return this.#parts.stage.cameras.render(request);
  }

  summary(): EpisodeOutcome {
    const { steps, reward, success, failure } = this.#current();
    const own = (this.#parts.metrics ?? []).map((metric) => [metric.name, metric.value(success)]);
    return {
      steps,
      success,
      failure,
      cumulative_reward: reward,
      state_hash: this.#hash.hex(),
      metrics: {
        success_rate: Number(success),
        episode_reward: reward,
        episode_length: steps,
        ...Object.fromEntries(own),
      },
    };
  }

  imagineFuture(): void {
    this.#parts.stage.episode.seed = IMAGINED_SEED;
  }

  checkpoint(): () => void {
    const episode = { ...this.#current() };
    const restoreHash = this.#hash.checkpoint();
    const snapshot = this.physics.save();
    const { episode: drawing } = this.#parts.stage;
    const { seed } = drawing;
    const restoreHooks = (this.#parts.hooks ?? []).flatMap((hook) => hook.checkpoint?.() ?? []);
    return () => {
      for (const restore of restoreHooks) restore();
      this.physics.restore(snapshot);
      restoreHash();
      drawing.seed = seed;
      this.#episode = { ...episode };
      this.#observer.current = episode.observation;
    };
  }

  close(): void {
    this.#parts.stage.cameras.close();
    if (!this.#isClosed) this.physics.close();
    this.#isClosed = true;
    this.#observer.current = undefined;
  }

  #current(): Episode {
    if (this.#isClosed) throw new BenchwrightError("closed", "The env is closed.");
    if (!this.#episode) throw new BenchwrightError("not-reset", "No episode has started. Call reset first.");
    return this.#episode;
  }

  #takeSeed(given: Seed | undefined): bigint {
    const seed = given ?? this.#nextSeed;
    if (!(typeof seed === "bigint" || Number.isSafeInteger(seed)) || seed < 0) {
      throw new BenchwrightError("bad-seed", "A seed is a whole number from 0; beyond 2^53, a BigInt.");
    }
    this.#nextSeed = BigInt(seed) + 1n;
    return BigInt(seed);
  }

  #takeAction(action: Action): void {
    const { low, high } = this.actionSpace;
    const { raw, clipped, before } = this.#parts.stage.action;
    requireNumbers("The action", action, low.length, "bad-action");
    this.#observer.current = undefined;
    for (let place = 0; place < low.length; place++) {
      before[place] = clipped[place];
      raw[place] = action[place];
      clipped[place] = clamp(raw[place], low[place], high[place]);
    }
  }

  #conclude(episode: Episode, onJudged?: () => void): StepResult {
    const { benchmark, stage } = this.#parts;
    this.physics.forwardOnDemand();
    stage.steps[0]++;
    this.#history.advance();
    const said = benchmark.onStep(this.#sim, episode.observation, this.#actionForBenchmark());
    if (!isRecord(said) || said instanceof Promise) throw badAnswer("onStep", "a StepInfo", said);
    const { reward, done, info } = said instanceof StepInfo ? said : new StepInfo(said);
    if (!Number.isFinite(reward)) {
      throw new BenchwrightError("bad-reward", `The benchmark's reward at step ${episode.steps + 1} is ${reward}.`);
    }
    const { success, failure } = this.#judge();
    onJudged?.();
    const terminated = done || failure || (success && benchmark.terminateOnSuccess !== false);
    const truncated = !terminated && episode.steps + 1 >= this.maxSteps;

    for (let at = 0; at < this.#afterStep.length; at++) this.#afterStep[at](terminated || truncated);
    // It may throw, and the step then does not count.
    episode.observation = this.#observer.observe();
    episode.steps++;
    episode.reward += reward;
    episode.success ||= success;
    episode.failure ||= failure;
    episode.isOver = terminated || truncated;
    this.#hashState();
    // A spread that more keys follow takes a microsecond, even of nothing.
    const allInfo = info === NO_INFO ? { success, failure } : { ...info, success, failure };
    return { observation: episode.observation, reward, terminated, truncated, info: this.#withInstruction(allInfo) };
  }

  #withInstruction(info: EpisodeInfo): EpisodeInfo {
    if (this.#parts.hasOwnSentences) info.instruction = this.instruction;
    return info;
  }

  #judge(): { success: boolean; failure: boolean } {
    const { benchmark } = this.#parts;
    const failure = verdict("isFailure", benchmark.isFailure(this.#sim));
    return { success: !failure && verdict("isSuccess", benchmark.isSuccess(this.#sim)), failure };
  }

  #hashState(): void {
    const { qpos, qvel } = this.physics.data;
    this.#hash.add(qpos);
    this.#hash.add(qvel);
  }
}
