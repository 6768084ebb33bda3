import { onTestFinished } from "vitest";
import type { BenchwrightError } from "../../core/error.ts";
import { encodeText, type FileSource, memorySource } from "../../files/file-source.ts";
import { createPhysics, type LoadOptions } from "../load-physics.ts";
import { readModel } from "../model/read-model.ts";

export type Texts = Record<string, string | Uint8Array>;

export const TETRAHEDRON = "v 0 0 0\nv .2 0 0\nv 0 .2 0\nv 0 0 .2\nf 1 3 2\nf 1 2 4\nf 1 4 3\nf 2 3 4\n";

export function mjcf(world: string, rest = "") {
  return `<mujoco>${rest}<worldbody>${world}</worldbody></mujoco>`;
}

export function sourceOf(texts: Texts) {
  const entries = Object.entries(texts).map(([path, text]) => [
    path,
    typeof text === "string" ? encodeText(text) : text,
  ]);
  return memorySource(new Map(entries as [string, Uint8Array][]));
}

export async function loadPhysics(files: FileSource, scene: string, options?: LoadOptions) {
  return createPhysics(await readModel(files, scene), options);
}

/** Loads the first file, or a lone text as `scene.xml`. It closes with the test. */
export async function load(scene: string | Texts, options?: LoadOptions) {
  const texts = typeof scene === "string" ? { "scene.xml": scene } : scene;
  const physics = await loadPhysics(sourceOf(texts), Object.keys(texts)[0], options);
  onTestFinished(() => physics.close());
  return physics;
}

export async function refusal(action: Promise<unknown> | (() => unknown)): Promise<BenchwrightError> {
  try {
    await (typeof action === "function" ? action() : action);
  } catch (error) {
    return error as BenchwrightError;
  }
  throw new Error("It was not refused.");
}
