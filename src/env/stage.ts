import type { Physics } from "../physics/physics.ts";
import type { RendererOptions } from "../render/renderer.ts";
import type { World } from "../robots/world.ts";
import { Cameras } from "./cameras.ts";
import type { Clause } from "./clause.ts";
import type { Timed } from "./hooks.ts";

/** What the parts of an env are built on: its world, its clock and the state that they share. */
export interface Stage extends World {
  /** Physics steps in a control step. */
  substeps: number;
  /** Seconds. */
  controlPeriod: number;
  /** The last action, as the policy gave it and as it was clipped, and the clipped one before it. Zeros at first. */
  action: Record<"raw" | "clipped" | "before", Float64Array>;
  /** One number: the control steps that this episode has finished. It rises before any `advance`. */
  steps: Float64Array;
  /** The present episode's. Draw from it only through `episodeValue`. */
  episode: { seed: bigint };
  /** The present numbers of each variable, in the episode's memory. */
  variables: Map<string, Float64Array>;
  /** The conditions built here so far, by how they are written. Only a spec with variables lists them. */
  conditions: Map<string, Timed[]>;
  /** Every clause built here so far. */
  clauses: Clause[];
  cameras: Cameras;
}

export function createStage(world: World, actionSize: number, substeps: number, drawing?: RendererOptions): Stage {
  const { physics, robots, rasteriser } = world;
  const cameras = new Cameras(physics, rasteriser, drawing);
  const [raw, clipped, before, steps] = [actionSize, actionSize, actionSize, 1].map((size) =>
    physics.allocateMemory(size),
  );
  const action = { raw, clipped, before };
  const controlPeriod = substeps * physics.index.timestep;
  return {
    physics,
    robots,
    substeps,
    controlPeriod,
    action,
    steps,
    episode: { seed: 0n },
    variables: new Map(),
    conditions: new Map(),
    clauses: [],
    cameras,
  };
}

/** The whole physics steps that come nearest to one control period. */
export function substepsFor(physics: Physics, controlHz: number): number {
  return Math.max(1, Math.round(1 / controlHz / physics.index.timestep));
}
