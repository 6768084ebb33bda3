import { BenchwrightError } from "../core/error.ts";
import { counterbalance } from "./counterbalance.ts";
import { compile } from "./engine/compile.ts";
import { loadEngine } from "./engine/engine.ts";
import { EnginePhysics } from "./engine/engine-physics.ts";
import { finishUrdfs, hideUrdfCollisions } from "./finish-urdfs.ts";
import { keepsMoreGeoms } from "./model/discard-visuals.ts";
import { notesOf } from "./model/notes.ts";
import { prepareModel } from "./model/prepare-model.ts";
import type { XmlNode } from "./model/xml.ts";
import type { Physics } from "./physics.ts";
import { noteSource } from "./save-model.ts";

export interface LoadOptions {
  /** Keeps textures and the unnamed geoms that touch nothing. Geom ids differ; trajectories do not. */
  visuals?: boolean;
}

/** Compiles a tree from `readModel`, which the caller may have edited. Poses are not current until `forward`. */
export async function createPhysics(model: XmlNode, { visuals = false }: LoadOptions = {}): Promise<Physics> {
  const prepared = prepareModel(model, visuals);
  await finishUrdfs(prepared, visuals, open);
  const physics = await open(prepared);
  noteSource(physics, prepared);
  counterbalance(physics);
  if (visuals) hideUrdfCollisions(physics, prepared);
  physics.notes.isRevised ||=
    keepsMoreGeoms(model) && physics.index.geoms.some(({ name, collides }) => !name && !collides);
  return physics;
}

async function open(prepared: XmlNode): Promise<Physics> {
  let engine = await loadEngine();
  // Another load that waited for the same engine may have crashed it.
  while (engine.trapped) engine = await loadEngine();
  const { file } = prepared.place;
  const compiled = compile(engine, prepared);
  try {
    return new EnginePhysics(engine, compiled, file, notesOf(prepared));
  } catch (error) {
    throw new BenchwrightError("engine", `${file}: The engine has no room for this scene: ${engine.recover(error)}.`, {
      file,
    });
  }
}
