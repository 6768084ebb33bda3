import type { MjModel } from "@mujoco/mujoco";
import { dirname } from "pathe";
import { BenchwrightError } from "../../core/error.ts";
import { decodeText } from "../../files/file-source.ts";
import { warnAt } from "../model/notes.ts";
import { errorAt, type XmlNode } from "../model/xml.ts";
import type { SceneIndex } from "../scene-index.ts";
import type { Engine } from "./engine.ts";
import { findHollows } from "./hollow-meshes.ts";
import { type Mount, toMount } from "./mount.ts";
import { readIndex } from "./read-index.ts";

const MOST_CACHED = 8;
const MOST_CACHED_BYTES = 256 * 1024 * 1024;
/** About how much of the heap the compiler takes for each byte of a scene's files. */
const WORKING_BYTES_PER_BYTE = 8;
/** Of the latest models, this much stays through any compile. One may be the same scene without its visuals. */
const SPARED_BYTES = 16 * 1024 * 1024;
const PLUGIN_STAND_INS: [RegExp, string][] = [
  [/\.pid$/, '<pid input="pos" kp="…" ki="…" kv="…"/> or <position> in <actuator>'],
  [/\.elasticity\./, "a <flexcomp>, or a chain of ball joints with stiffness,"],
  [/\.sensor\./, "<touch> or <contact> in <sensor>"],
  [/\.sdf\./, "meshes in convex parts"],
];

/** Owned by the cache: copy `model` before the next compile, and edit only the copy. */
export interface Compiled {
  /** Equal for equal content. */
  key: string;
  model: MjModel;
  index: SceneIndex;
  /** The names and files of the meshes whose hull closes a hollow. */
  hollows: { name: string; path: string }[];
}

/** Most recently used last. */
const caches = new WeakMap<Engine, Map<string, Compiled>>();
let compiles = 0;

/** How often this thread has run the compiler. */
export function compileCount(): number {
  return compiles;
}

export function compile(engine: Engine, source: XmlNode): Compiled {
  const mount = toMount(source);
  const cache = caches.get(engine) ?? new Map<string, Compiled>();
  caches.set(engine, cache);

  let compiled = cache.get(mount.entry);
  if (!compiled) {
    // The heap never shrinks, so room that is made only afterwards comes too late.
    const fileBytes = [...mount.files.values()].reduce((total, { length }) => total + length, 0);
    makeRoom(cache, Math.min(WORKING_BYTES_PER_BYTE * fileBytes, MOST_CACHED_BYTES - SPARED_BYTES));
    compiled = compileMount(engine, mount, source);
  }
  cache.delete(compiled.key);
  makeRoom(cache, compiled.model.nbuffer);
  cache.set(compiled.key, compiled);
  for (const hollow of compiled.hollows) warnOfHollow(mount, hollow, source);
  return compiled;
}

/** Drops the least recently used models until one more, of `wanted` bytes, fits. */
function makeRoom(cache: Map<string, Compiled>, wanted: number): void {
  let bytes = wanted;
  for (const { model } of cache.values()) bytes += model.nbuffer;
  for (const { key, model } of cache.values()) {
    if (cache.size < MOST_CACHED && bytes <= MOST_CACHED_BYTES) break;
    bytes -= model.nbuffer;
    model.delete();
    cache.delete(key);
  }
}

function warnOfHollow({ lines, meshPaths }: Mount, { name, path }: Compiled["hollows"][number], source: XmlNode): void {
  const meshes = lines.filter((node) => node.name === "mesh" && (meshPaths.get(node) ?? "") === path);
  // An attached model's names have a prefix. In URDF, a link's <collision> follows its <visual>.
  const mesh = meshes.find(({ attributes }) => attributes.name && name.endsWith(attributes.name)) ?? meshes.at(-1);
  const message =
    "This mesh collides as one convex hull, which closes its hollows and openings, so nothing can get into them. " +
    "Give each convex part a file and a geom of its own.";
  const node = mesh ?? source;
  // One tree may be compiled more than once, and one model attached more than once.
  if (!node.warnings?.some(({ code }) => code === "concave-mesh")) warnAt(node, "concave-mesh", message);
}

/** Uncached. Until the next compile, the engine can write this model out again. */
export function compileMount(engine: Engine, mount: Mount, source: XmlNode): Compiled {
  const { FS, MjModel } = engine.mujoco;
  const folders = new Set([...mount.files.keys()].map(dirname));
  compiles++;
  for (const folder of folders) FS.mkdir(folder);
  // The engine only reads them, so it needs no copies.
  for (const [path, bytes] of mount.files) FS.writeFile(path, bytes, { canOwn: true });
  try {
    const model = MjModel.from_xml_path(mount.entry);
    const index = readIndex(model);
    const hollows = findHollows(engine.mujoco, model, index).map((mesh) => ({
      name: textAt(model.names, model.name_meshadr[mesh]),
      path: model.mesh_pathadr[mesh] < 0 ? "" : textAt(model.paths, model.mesh_pathadr[mesh]),
    }));
    return { key: mount.entry, model, index, hollows };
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

export function textAt(texts: Int8Array, start: number): string {
  return decodeText(Uint8Array.from(texts.subarray(start, texts.indexOf(0, start))));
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
  return errorAt("compile-error", node.place, `In ${subject}: ${cause.replace(/\.$/, "")}.${hintFor(cause)}`);
}

function hintFor(cause: string): string {
  if (/unrecognized (attribute|element)/.test(cause))
    return " Check the spelling; MuJoCo 4 also refuses some that 3.x accepted.";
  const plugin = /^plugin (\S+) not found/.exec(cause)?.[1];
  if (plugin === undefined) return "";
  const instead = PLUGIN_STAND_INS.find(([pattern]) => pattern.test(plugin))?.[1] ?? "MuJoCo's built-in elements";
  return ` This engine has no plugins. Use ${instead} instead.`;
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
