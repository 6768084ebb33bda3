import { BenchwrightError } from "../document/error.ts";
import type { FileSource } from "../files/file-source.ts";
import { compile } from "./compile.ts";
import { loadEngine } from "./engine.ts";
import { EnginePhysics } from "./engine-physics.ts";
import type { Physics } from "./physics.ts";
import { readModel } from "./read-model.ts";
import type { XmlNode } from "./xml.ts";

export interface LoadOptions {
  /** Keeps textures and the unnamed geoms that touch nothing. Geom ids differ; trajectories do not. */
  visuals?: boolean;
}

/** An MJCF or URDF file, in its default state. Poses are not current until `forward`. The caller closes it. */
export async function loadPhysics(files: FileSource, scene: string, options: LoadOptions = {}): Promise<Physics> {
  return createPhysics(await readModel(files, scene), options);
}

/** As `loadPhysics`, from a tree that `readModel` gave and the caller may have edited. */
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
