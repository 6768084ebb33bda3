import { BenchwrightError } from "../document/error.ts";
import { compile } from "./compile.ts";
import { loadEngine } from "./engine.ts";
import { EnginePhysics } from "./engine-physics.ts";
import type { Physics } from "./physics.ts";
import type { XmlNode } from "./xml.ts";

export interface LoadOptions {
  /** Keeps textures and the unnamed geoms that touch nothing. Geom ids differ; trajectories do not. */
  visuals?: boolean;
}

/** Compiles a tree from `readModel`, which the caller may have edited. Poses are not current until `forward`. */
export async function createPhysics(model: XmlNode, { visuals = false }: LoadOptions = {}): Promise<Physics> {
  let engine = await loadEngine();
  // Another load that waited for the same engine may have crashed it.
  while (engine.trapped) engine = await loadEngine();
  const { file } = model.place;
  const compiled = compile(engine, model, visuals);
  try {
    return new EnginePhysics(engine, compiled, file);
  } catch (error) {
    throw new BenchwrightError("engine", `${file}: The engine has no room for this scene: ${engine.recover(error)}.`, {
      file,
    });
  }
}
