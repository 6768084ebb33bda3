import { transfer } from "comlink";
import { resolveConfig } from "../../catalog/env-config.ts";
import { openBundle } from "../../catalog/open.ts";
import { BenchwrightError } from "../../core/error.ts";
import type { Scenario } from "../../env/benchmark.ts";
import type { SimulatedEnv } from "../../env/env.ts";
import type { Physics } from "../../physics/physics.ts";
import { captureFrame, solidPoses } from "../../physics/visuals/capture.ts";
import { describeScene, sceneFacts } from "../../physics/visuals/scene.ts";
import { createPolicy } from "../../policy/create-policy.ts";
import type { LoadedPolicy } from "../../policy/loaded-policy.ts";
import { drivePolicy, type PolicyDriver } from "../../policy/policy-driver.ts";
import { goalOf } from "../../runs/cause/goal.ts";
import { table } from "../../runs/trace.ts";
import { describeClauses } from "./clause-state.ts";
import { driveAxes } from "./hand-control.ts";
import type { Painting } from "./paint.ts";
import { type Input, SeekableEpisode } from "./seekable-episode.ts";
import type { Driver, Hands, ShownStep, Subject, SubjectInfo } from "./simulation.ts";
import { repeatActions, StoredEpisode } from "./stored-episode.ts";

/** How long one call may simulate before it answers with a frame. */
const SLICE_MS = 200;

/** The root of the tree that the first actuator moves, where that root is free or on rails. */
function travellerOf({ index, model }: Physics): number | undefined {
  const root = index.actuators.length > 0 ? model.body_rootid[index.actuators[0].body] : 0;
  const moves = index.joints.filter((joint) => joint.body === root).map((joint) => joint.type);
  return moves.includes("free") || moves.filter((type) => type === "slide").length > 1 ? root : undefined;
}

/** What the simulation worker exposes. The page asks for each frame, one call at a time, so none queue up. */
export class PreviewHost {
  private loaded?: { scenario: Scenario; env: SimulatedEnv };
  private policy?: { id: number; loaded: LoadedPolicy };
  private running?: { driver: Driver; episode: SeekableEpisode | StoredEpisode };
  private rowsSent = 0;

  async open({ bundle, envConfig, scenario: wanted }: Subject, knownSceneKey?: string): Promise<SubjectInfo> {
    await this.closePolicy();
    this.loaded?.env.close();
    this.loaded = undefined;
    const benchmark = await openBundle(bundle);
    const { scenarios } = benchmark.select(resolveConfig(benchmark, { envConfig }));
    const place = wanted < scenarios.length ? wanted : 0;
    const scenario = scenarios[place];
    const env = await scenario.createEnv({ visuals: true });
    this.loaded = { scenario, env };
    const { key, heapBytes } = sceneFacts(env.physics);
    return {
      sceneKey: key,
      scene: key === knownSceneKey ? undefined : describeScene(env.physics),
      members: scenarios.map(({ name }) => name),
      scenario: place,
      hasReference: scenario.referencePolicy !== undefined,
      definesSuccess: scenario.successRule !== "none",
      maxSteps: env.maxSteps,
      controlPeriod: env.controlPeriod,
      clauses: describeClauses(env.clauses),
      goal: goalOf(env.clauses),
      axes: driveAxes(env),
      views: env.observedViews,
      traveller: travellerOf(env.physics),
      heapBytes,
    };
  }

  /** With `keepsHandwork`, it repeats what was done by hand in the episode before. */
  async begin(driver: Driver, keepsHandwork = false): Promise<ShownStep> {
    const inputs = (keepsHandwork && this.running?.episode.knownInputs) || [];
    const width = this.current().env.actionSpace.low.length;
    const handwork = inputs.slice(0, inputs.findLastIndex((input) => input.byHand) + 1);
    await this.start(driver, handwork[0]?.action.length === width ? handwork : []);
    if (driver.kind === "rerun") {
      // Like a replay, it has its verdict and its plots from the start.
      await this.started().episode.goTo(Infinity, {});
      await this.started().episode.goTo(0, {});
    }
    return this.capture();
  }

  /** Goes towards `step` for a short while; the answer tells how far it got. */
  async goTo(step: number, hands: Hands = {}): Promise<ShownStep> {
    const { driver, episode } = this.started();
    const isHandling = hands.pull !== undefined || hands.sticks?.some((stick) => stick !== 0);
    if (isHandling && episode.step < episode.inputs.length) {
      // A hand that acts in the past gives the episode a new future.
      await this.start(driver, episode.inputs.slice(0, episode.step));
      await this.started().episode.goTo(episode.step, {});
    }
    const deadline = performance.now() + SLICE_MS;
    await this.started().episode.goTo(step, hands, () => performance.now() > deadline);
    return this.capture();
  }

  /** The observation's pictures at the step last shown. */
  paint(): Painting[] {
    const paintings = this.current().env.observedViews.map((view) => this.started().episode.paint(view));
    return transfer(
      paintings,
      paintings.map(({ pixels }) => pixels.buffer),
    );
  }

  /** The poses of the solids at the start of each seed. The episode on screen stays as it is. */
  async sampleStarts(seeds: number[]): Promise<Float32Array[]> {
    const { env } = this.current();
    const comeBack = env.checkpoint();
    try {
      return seeds.map((seed) => {
        env.reset({ seed });
        return solidPoses(env.physics);
      });
    } finally {
      // A checkpoint leaves out what a reset does to the model.
      env.reset({ seed: this.started().driver.seed });
      comeBack();
    }
  }

  private async start(driver: Driver, prelude: Input[]): Promise<void> {
    const { env } = this.current();
    const episode =
      driver.kind === "replay"
        ? new StoredEpisode(env, driver)
        : new SeekableEpisode(env, driver.seed, prelude, await this.actionsOf(driver));
    this.running = { driver, episode };
    this.rowsSent = 0;
  }

  private async actionsOf(driver: Driver): Promise<PolicyDriver | undefined> {
    const { env } = this.current();
    if (driver.kind === "hand") return undefined;
    if (driver.kind !== "policy") return repeatActions(driver, env);
    // As in a practice run from seed 0, the episode's index is its seed.
    return drivePolicy(await this.load(driver), env, driver.seed, driver.seed);
  }

  private capture(): ShownStep {
    const { env } = this.current();
    const { step, inputs, rows, outcome } = this.started().episode;
    const isDemonstration =
      this.started().driver.kind === "hand" && outcome && !outcome.fault && inputs.every(({ push }) => !push);
    const firstRow = this.rowsSent;
    this.rowsSent = rows.length;
    return {
      step,
      visuals: captureFrame(env.physics),
      instruction: env.instruction,
      variables: env.clauses.flatMap((clause) =>
        clause.kind === "term" && clause.happening?.say ? { label: clause.label, value: clause.happening.say() } : [],
      ),
      shapes: env.clauses.map((clause) => clause.shapes()),
      firstRow,
      rows: rows.slice(firstRow),
      touched: inputs.some((input) => input.byHand),
      ...(isDemonstration && { handActions: table(inputs.map(({ action }) => action)) }),
      outcome,
    };
  }

  private async load({ policy, policyId }: Extract<Driver, { kind: "policy" }>): Promise<LoadedPolicy> {
    if (this.policy?.id === policyId) return this.policy.loaded;
    await this.closePolicy();
    const { env, scenario } = this.current();
    const choice = policy.kind === "reference" && !scenario.referencePolicy ? { kind: "zero" as const } : policy;
    this.policy = { id: policyId, loaded: await createPolicy(choice, { env, scenario }) };
    return this.policy.loaded;
  }

  private async closePolicy(): Promise<void> {
    const { policy } = this;
    this.policy = undefined;
    await policy?.loaded.close?.();
  }

  private current(): { scenario: Scenario; env: SimulatedEnv } {
    if (!this.loaded) throw new BenchwrightError("closed", "No benchmark is open.");
    return this.loaded;
  }

  private started(): NonNullable<PreviewHost["running"]> {
    if (!this.running) throw new BenchwrightError("not-reset", "No episode has started.");
    return this.running;
  }
}
