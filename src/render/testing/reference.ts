// MuJoCo's own frames, which ../shared/cameras/FORMAT.md describes, and ours of the same states.
import { readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { gunzipSync } from "node:zlib";
import { decode } from "fast-png";
import { resolveConfig } from "../../catalog/env-config.ts";
import { openBenchmark } from "../../catalog/open.ts";
import type { SimulatedEnv } from "../../env/env.ts";
import { memorySource } from "../../files/file-source.ts";
import { createPhysics } from "../../physics/load-physics.ts";
import { readModel } from "../../physics/model/read-model.ts";
import type { Physics } from "../../physics/physics.ts";
import type { Element, Renderer } from "../renderer.ts";

export const SHARED = join(import.meta.dirname, "../../../../shared");

export const PACK_ORIGINS = {
  libero: "libero/libero.zip",
  robosuite: "libero/robosuite.zip",
  metaworld: "metaworld/assets",
};

export type Frame = ReturnType<typeof JSON.parse>;

/** Their paths become absolute. */
export function readFrames(index: string): Frame[] {
  const folder = dirname(join(SHARED, "cameras", index));
  return JSON.parse(readFileSync(join(SHARED, "cameras", index), "utf8")).frames.map((frame: Frame) => ({
    ...frame,
    name: frame.file,
    file: join(folder, frame.file),
    scene: frame.scene && join(folder, frame.scene),
  }));
}

/** The frames of each scene. */
export function byScene(frames: Frame[]): Frame[][] {
  const keyOf = ({ scene, benchmark, robot }: Frame) => `${scene} ${benchmark} ${robot}`;
  return [...new Set(frames.map(keyOf))].map((key) => frames.filter((frame) => keyOf(frame) === key));
}

export interface Staged {
  physics: Physics;
  env?: SimulatedEnv;
  /** Puts the scene into the frame's state. */
  pose(frame: Frame): void;
  close(): void;
}

export async function stage({ scene, benchmark: name, robot }: Frame): Promise<Staged> {
  if (scene) {
    const files = { read: async (path: string) => readFileOrNothing(join(SHARED, path)) };
    const physics = await createPhysics(await readModel(files, scene.slice(SHARED.length + 1)), { visuals: true });
    function pose({ state }: Frame) {
      physics.data.qpos.set(state.qpos);
      physics.forward();
    }
    return { physics, pose, close: () => physics.close() };
  }
  const benchmark = await openBenchmark(name, memorySource(new Map()));
  const env = await benchmark.select(resolveConfig(benchmark, { robot })).scenarios[0].createEnv({ visuals: true });
  function pose({ options, state }: Frame) {
    env.reset({ seed: 0, options });
    env.scoreState(state);
    // Scoring turns a stove's glow on or off.
    env.physics.forward();
  }
  return { physics: env.physics, env, pose, close: () => env.close() };
}

function readFileOrNothing(path: string) {
  try {
    return readFileSync(path);
  } catch {
    return undefined;
  }
}

const OWNERS = ["geom", "site", "tendon", "actuator", "flex", "skin"];

/** A number for each element, so that segmentation is compared more finely than by bodies. */
export function elementLabel({ owner, id }: Element): number {
  return OWNERS.length * id + OWNERS.indexOf(owner);
}

function flipRows<Values extends Uint8Array | Float32Array>(values: Values, height: number): Values {
  const [flipped, row] = [values.slice() as Values, values.length / height];
  for (let y = 0; y < height; y++) flipped.set(values.subarray(y * row, (y + 1) * row), (height - 1 - y) * row);
  return flipped;
}

function toMetres(buffer: Float32Array, { near, far }: Frame): Float32Array {
  return buffer.map((value) => near / (1 - value * (1 - near / far)));
}

/** Rows from the top, with depth in metres and segmentation as `elementLabel`. */
export function theirPicture(frame: Frame) {
  const bytes = readFileSync(frame.file);
  const stored =
    frame.kind === "depth"
      ? new Float32Array(new Uint8Array(gunzipSync(bytes)).buffer)
      : (decode(bytes).data as Uint8Array);
  const values = frame.rows === "bottom_up" ? flipRows(stored, frame.height) : stored;
  if (frame.depth === "buffer") return toMetres(values as Float32Array, frame);
  if (frame.kind !== "segmentation") return values;
  return Int32Array.from({ length: frame.width * frame.height }, (_, at) => {
    const label = frame.labels[values[3 * at] + 256 * values[3 * at + 1]];
    return label ? elementLabel({ owner: label.type, id: label.id }) : -1;
  });
}

export function ourPicture(renderer: Renderer, frame: Frame) {
  const { camera, width, height, kind, depth } = frame;
  const { data } = renderer.render({ camera, width, height, kind: depth === "buffer" ? "depth_buffer" : kind });
  return depth === "buffer" ? toMetres(data as Float32Array, renderer.clipping) : data;
}

/** `error` is the mean of 255, and `psnr` is in decibels. */
export function colourGap(ours: ArrayLike<number>, theirs: ArrayLike<number>) {
  let [sum, squares] = [0, 0];
  for (let at = 0; at < theirs.length; at++) {
    sum += Math.abs(ours[at] - theirs[at]);
    squares += (ours[at] - theirs[at]) ** 2;
  }
  return { error: sum / theirs.length, psnr: 10 * Math.log10((255 ** 2 * theirs.length) / squares) };
}

/** The share of pixels that differ by at most `tolerance` of their value. */
export function agreement(ours: ArrayLike<number>, theirs: ArrayLike<number>, tolerance: number): number {
  return (
    Array.from(theirs).filter((value, at) => Math.abs(ours[at] - value) <= tolerance * Math.abs(value)).length /
    theirs.length
  );
}
