// Writes a scene out as MJCF, for other programs to load.
import { basename } from "pathe";
import { BenchwrightError } from "../core/error.ts";
import { decodeText, type FileMap } from "../files/file-source.ts";
import { compileCount, compileMount } from "./engine/compile.ts";
import { engineHandles } from "./engine/engine-physics.ts";
import { toMount } from "./engine/mount.ts";
import { descendants, type XmlNode } from "./model/xml.ts";
import type { Physics } from "./physics.ts";

const SAVED = "/saved.xml";

export interface ModelSaver {
  /** The meshes and textures, by the names that the text gives them. */
  assets: FileMap;
  /** With the present episode's edits, such as a drawn size. The engine writes six digits of each number. */
  xml(): string;
}

let sources: WeakMap<Physics, XmlNode> | undefined;

/** A tree holds the bytes of all its assets, so none is kept until this is called. */
export function keepSources(): void {
  sources ??= new WeakMap();
}

export function noteSource(physics: Physics, source: XmlNode): void {
  sources?.set(physics, source);
}

/** `physics` must have been made after `keepSources`. */
export function modelSaver(physics: Physics): ModelSaver {
  const source = sources?.get(physics);
  if (!source) throw new Error("The scene's source was not kept.");
  // The engine traps where it writes the arena's size.
  for (const { name, attributes } of descendants(source, true)) if (name === "size") delete attributes.memory;
  const mount = toMount(source);
  const names = new Map<string, string>();
  const assets = new Map<string, Uint8Array>();
  for (const [path, bytes] of mount.files) {
    if (path.endsWith(".xml")) continue;
    // MuJoCo tells assets apart by their base names, whatever their case.
    const name = `${assets.size}-${basename(path).replace(/[^\w.-]/g, "_")}`;
    names.set(path, name);
    assets.set(name, bytes);
  }
  let compiledAt: number | undefined;
  return {
    assets,
    xml() {
      const { engine, mujoco, model } = engineHandles(physics);
      if (compiledAt !== compileCount()) compileMount(engine, mount, source).model.delete();
      compiledAt = compileCount();
      if (!mujoco.mj_saveLastXML(SAVED, model))
        throw new BenchwrightError("engine", `${physics.file}: The engine cannot write this scene as MJCF.`);
      const text = decodeText(mujoco.FS.readFile(SAVED, {}));
      mujoco.FS.unlink(SAVED);
      return text.replace(/"(\/[\da-f]{64}\/[^"]*)"/g, (_, escaped: string) => `"${names.get(unescapeXml(escaped))}"`);
    },
  };
}

function unescapeXml(text: string): string {
  const characters: Record<string, string> = { amp: "&", lt: "<", gt: ">", quot: '"', apos: "'" };
  return text.replace(/&(\w+);/g, (_, name: string) => characters[name]);
}
