import type { MjModel } from "@mujoco/mujoco";
import { dirname } from "pathe";
import { BenchwrightError } from "../document/error.ts";
import type { Engine } from "./engine.ts";
import { type Mount, toMount } from "./mount.ts";
import { prepareModel } from "./prepare-model.ts";
import { readIndex } from "./read-index.ts";
import type { SceneIndex } from "./scene-index.ts";
import { errorAt, type XmlNode } from "./xml.ts";

const MOST_CACHED = 8;
const MOST_CACHED_BYTES = 256 * 1024 * 1024;

/** Owned by the cache: copy `model` before the next compile, and edit only the copy. */
export interface Compiled {
  /** Equal for equal content. */
  key: string;
  model: MjModel;
  index: SceneIndex;
}

/** Most recently used last. */
const caches = new WeakMap<Engine, Map<string, Compiled>>();
let compiles = 0;

/** How often this thread has run the compiler. */
export function compileCount(): number {
  return compiles;
}

export function compile(engine: Engine, source: XmlNode, visuals: boolean): Compiled {
  const mount = toMount(prepareModel(source, visuals));
  const cache = caches.get(engine) ?? new Map<string, Compiled>();
  caches.set(engine, cache);

  const compiled = cache.get(mount.entry) ?? compileMount(engine, mount, source);
  cache.delete(compiled.key);
  let bytes = compiled.model.nbuffer;
  for (const { model } of cache.values()) bytes += model.nbuffer;
  for (const { key, model } of cache.values()) {
    if (cache.size < MOST_CACHED && bytes <= MOST_CACHED_BYTES) break;
    bytes -= model.nbuffer;
    model.delete();
    cache.delete(key);
  }
  cache.set(compiled.key, compiled);
  return compiled;
}

function compileMount(engine: Engine, mount: Mount, source: XmlNode): Compiled {
  const { FS, MjModel } = engine.mujoco;
  const folders = new Set([...mount.files.keys()].map(dirname));
  compiles++;
  for (const folder of folders) FS.mkdir(folder);
  for (const [path, bytes] of mount.files) FS.writeFile(path, bytes);
  try {
    const model = MjModel.from_xml_path(mount.entry);
    return { key: mount.entry, model, index: readIndex(model) };
  } catch (error) {
    const cause = engine.recover(error);
    if (!engine.trapped) throw toCompileError(cause, mount, source);
    const { file } = source.place;
    throw new BenchwrightError("engine", `${file}: The engine crashed while it compiled this scene: ${cause}.`, {
      file,
    });
  } finally {
    for (const path of mount.files.keys()) FS.unlink(path);
    for (const folder of folders) FS.rmdir(folder);
  }
}

function toCompileError(message: string, { lines }: Mount, source: XmlNode): BenchwrightError {
  const cause = message
    .replace(/^Element .*$|The visual elements of the spec were discarded.*/gm, "")
    .replace(/(MuJoCo|Loading|XML) [Ee]rror: |Error: |Schema violation: |could not parse model file with error: /g, "")
    .replace(/\/?[\da-f]{64}[/-]/g, "")
    .replace(/\s+/g, " ")
    .trim();
  const line = Number(/\bline (\d+)/.exec(message)?.[1]);
  const node = lines[line - 1] ?? likelyElement(cause, lines) ?? source;
  const subject = `<${node.name}${node.attributes.name ? ` name="${node.attributes.name}"` : ""}>`;
  const hint = /unrecognized (attribute|element)/.test(cause)
    ? " Check the spelling; MuJoCo 4 also refuses some that 3.x accepted."
    : "";
  return errorAt("compile-error", node.place, `In ${subject}: ${cause.replace(/\.$/, "")}.${hint}`);
}

/** Some errors have no line, only a name or an actuator's number. */
function likelyElement(cause: string, lines: XmlNode[]): XmlNode | undefined {
  const actuators = lines.filter((node) => node.name === "actuator").flatMap((section) => section.children);
  const quoted = /'([^']+)'/.exec(cause)?.[1];
  return (
    actuators[Number(/\bactuator (\d+)/.exec(cause)?.[1])] ??
    lines.find((node) => quoted !== undefined && node.attributes.name === quoted)
  );
}
