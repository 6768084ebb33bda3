import type { Scenario } from "../../benchmark/benchmark.ts";
import type { SimulatedEnv } from "../../benchmark/env.ts";
import { resolveConfig } from "../../catalog/env-config.ts";
import { openBundle } from "../../catalog/open.ts";
import { BenchwrightError } from "../../document/error.ts";
import type { Physics } from "../../physics/physics.ts";
import { describeScene, sceneFacts } from "../../physics/visuals-scene.ts";
import { createPolicy } from "../../policy/create-policy.ts";
import type { LoadedPolicy } from "../../policy/loaded-policy.ts";
import { drivePolicy } from "../../policy/policy-driver.ts";
import { describeClauses } from "./clause-state.ts";
import { driveAxes } from "./hand-control.ts";
import type { Driver, Hands, Moment, Simulation, Staging, Subject } from "./simulation.ts";
import { type Input, Take } from "./take.ts";

/** How long one call may simulate before it answers with a frame. */
const SLICE_MS = 200;

/** The root of the tree that the first actuator moves, where that root is free or on rails. */
function travellerOf({ index, model }: Physics): number | undefined {
  const root = index.actuators.length > 0 ? model.body_rootid[index.actuators[0].body] : 0;
  const moves = index.joints.filter((joint) => joint.body === root).map((joint) => joint.type);
  return moves.includes("free") || moves.filter((type) => type === "slide").length > 1 ? root : undefined;
}

function rowsOf(actions: Float64Array, width: number, steps: number): Input[] {
  return Array.from({ length: steps }, (_, step) => ({ action: actions.subarray(step * width, (step + 1) * width) }));
}

/** What the simulation worker exposes. It takes one call at a time. */
export class SimulationHost implements Simulation {
  private loaded?: { scenario: Scenario; env: SimulatedEnv };
  private policy?: { id: number; loaded: LoadedPolicy };
  private running?: { driver: Driver; take: Take };

  async open({ bundle, envConfig, scenario: wanted }: Subject, knownSceneKey?: string): Promise<Staging> {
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
      instruction: env.instruction,
      members: scenarios.map(({ name }) => name),
      scenario: place,
      hasReference: scenario.referencePolicy !== undefined,
      maxSteps: env.maxSteps,
      controlPeriod: env.controlPeriod,
      clauses: describeClauses(env.clauses),
      axes: driveAxes(env),
      traveller: travellerOf(env.physics),
      heapBytes,
    };
  }

  async begin(driver: Driver, keepsHandwork = false): Promise<Moment> {
    const inputs = (keepsHandwork && this.running?.take.inputs) || [];
    const width = this.current().env.actionSpace.low.length;
    const handwork = inputs.slice(0, inputs.findLastIndex((input) => input.byHand) + 1);
    return (await this.start(driver, handwork[0]?.action.length === width ? handwork : [])).moment();
  }

  async goTo(step: number, hands: Hands = {}): Promise<Moment> {
    let { driver, take } = this.episode();
    const isHandling = hands.pull !== undefined || hands.sticks?.some((stick) => stick !== 0);
    if (isHandling && driver.kind !== "replay" && take.step < take.inputs.length) {
      // A hand that acts in the past gives the episode a new future.
      const past = take.inputs.slice(0, take.step);
      take = await this.start(driver, past);
      await take.goTo(past.length, {});
    }
    const deadline = performance.now() + SLICE_MS;
    await take.goTo(step, hands, () => performance.now() > deadline);
    return take.moment();
  }

  async sampleStarts(seeds: number[]): Promise<Float32Array[]> {
    return this.episode().take.sampleStarts(seeds);
  }

  private async start(driver: Driver, prelude: Input[]): Promise<Take> {
    const { env } = this.current();
    const { seed } = driver;
    let take: Take;
    if (driver.kind === "replay") {
      const recorded = rowsOf(driver.actions, env.actionSpace.low.length, driver.outcome.steps);
      take = new Take(env, { seed, prelude: recorded, sequel: { fault: driver.outcome.fault } });
    } else {
      // As in a practice run from seed 0, the episode's index is its seed.
      const sequel = driver.kind === "hand" ? "hand" : drivePolicy(await this.load(driver), env, driver.seed, seed);
      take = new Take(env, { seed, prelude, sequel });
    }
    this.running = { driver, take };
    return take;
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

  private episode(): { driver: Driver; take: Take } {
    if (!this.running) throw new BenchwrightError("not-reset", "No episode has started.");
    return this.running;
  }
}
