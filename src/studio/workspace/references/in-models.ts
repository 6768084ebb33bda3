import { basename, dirname } from "pathe";
import { asEdited, type Edit, Lines } from "../../../document/text.ts";
import { type FileMap, memorySource, resolveFrom } from "../../../files/file-source.ts";
import { decodeXml } from "../../../files/xml-text.ts";
import { assetFinder } from "../../../physics/model/find-asset.ts";
import { placesOf } from "../../../physics/model/urdf/mesh-files.ts";
import { descendants, parseModelXml, type XmlNode } from "../../../physics/model/xml.ts";
import { isWithin } from "../paths.ts";
import { pathFrom, type Reference } from "./reference.ts";

const ASSETS = ["mesh", "texture", "hfield", "skin", "flexcomp"];
const FOLDERS = ["meshdir", "texturedir", "assetdir"];
const ESCAPES: Record<string, string> = { "&": "&amp;", "<": "&lt;", '"': "&quot;", "'": "&apos;" };

/** An element, with its number in its own file. */
interface Written {
  node: XmlNode;
  order: number;
  lines: Lines;
}

const parsed = new WeakMap<Uint8Array, { file: string; elements: Written[] }>();

/** None where the file is not XML, which the editor reports. */
function elementsOf(file: string, bytes: Uint8Array): Written[] {
  const known = parsed.get(bytes);
  if (known?.file === file) return known.elements;
  const lines = new Lines(asEdited(decodeXml(bytes)));
  let elements: Written[];
  try {
    elements = descendants(parseModelXml(lines.text, file)).map((node, order) => ({ node, order, lines }));
  } catch {
    elements = [];
  }
  parsed.set(bytes, { file, elements });
  return elements;
}

function setAttribute({ node, lines }: Written, attribute: string, value: string): Edit | undefined {
  const pattern = new RegExp(
    `<${node.name}\\b(?:[^<>"']|"[^"]*"|'[^']*')*?\\b${attribute}\\s*=\\s*("[^"]*"|'[^']*')`,
    "y",
  );
  pattern.lastIndex = lines.offsetOf(node.place);
  const quoted = pattern.exec(lines.text)?.[1];
  if (quoted === undefined) return undefined;
  const to = pattern.lastIndex - 1;
  return { from: to - quoted.length + 2, to, text: value.replace(/[&<"']/g, (character) => ESCAPES[character]) };
}

function referenceAt(
  written: Written,
  attribute: string,
  where: Pick<Reference, "kind" | "target" | "state">,
  spell: (target: string) => string,
): Reference {
  return {
    file: written.node.place.file,
    key: `${written.order} ${attribute}`,
    ...where,
    redirect: (target) => setAttribute(written, attribute, spell(target)),
  };
}

/** The settings of `<compiler>`, and the folders among them, which count from the `main` file. */
function readCompiler(files: FileMap, main: string, elements: Written[]): [Record<string, string>, Reference[]] {
  const compilers = elements.filter(({ node }) => node.name === "compiler");
  const folders = compilers.flatMap((written) =>
    FOLDERS.filter((setting) => written.node.attributes[setting]).map((setting) => {
      const value = written.node.attributes[setting];
      const target = resolveFrom(main, value).replace(/\/$/, "");
      const exists = target === "." || [...files.keys()].some((path) => isWithin(path, target));
      const spell = (place: string): string => pathFrom(dirname(main), place) + (value.endsWith("/") ? "/" : "");
      return referenceAt(written, setting, { kind: "folder", target, state: exists ? "found" : "missing" }, spell);
    }),
  );
  return [Object.assign({}, ...compilers.map(({ node }) => node.attributes)), folders];
}

function urdfReferences(files: FileMap, file: string, elements: Written[]): Reference[] {
  const [{ meshdir, assetdir, strippath }, folders] = readCompiler(files, file, elements);
  const folder = resolveFrom(file, meshdir ?? assetdir ?? ".");
  const places = (name: string): ReturnType<typeof placesOf> =>
    placesOf(file, folder, strippath === "true" ? basename(name) : name);
  const exists = (path: string): boolean => files.has(path);

  const meshes = elements.flatMap((written): Reference[] => {
    const { filename } = written.node.attributes;
    if (written.node.name !== "mesh" || !filename) return [];
    const { meant, guesses } = places(filename);
    const [found, guessed] = [meant.find(exists), guesses.find(exists)];
    const state = found ? "found" : guessed ? "guessed" : "missing";
    // A path within a package stays one, so that ROS still reads it.
    const [packageRoot] = /^(?:package|model):\/\/[^/]+\//.exec(filename) ?? [];
    const spell = (target: string): string =>
      (packageRoot
        ? target.split("/").map((_, start, names) => packageRoot + names.slice(start).join("/"))
        : []
      ).findLast((each) => places(each).meant.find(exists) === target) ?? pathFrom(folder, target);
    return [referenceAt(written, "filename", { kind: "file", target: found ?? guessed ?? meant[0], state }, spell)];
  });
  return [...folders, ...meshes];
}

async function mjcfReferences(files: FileMap, main: string): Promise<Reference[]> {
  const references: Reference[] = [];
  const spliced = new Set<string>();

  function splice(file: string): Written[] {
    if (spliced.has(file)) return [];
    spliced.add(file);
    return elementsOf(file, files.get(file) as Uint8Array).flatMap((written) => {
      const { name, attributes } = written.node;
      if ((name !== "include" && name !== "model") || !attributes.file) return [written];
      const places = [main, file].map((from) => resolveFrom(from, attributes.file));
      const found = places.find((path) => files.has(path));
      const where = { target: found ?? places[0], state: found ? "found" : "missing" } as const;
      const spell = (target: string): string => pathFrom(dirname(main), target);
      references.push(referenceAt(written, "file", { ...where, kind: name === "model" ? "file" : "include" }, spell));
      return found && name === "include" ? splice(found) : [];
    });
  }

  const elements = splice(main);
  const [compiler, folders] = readCompiler(files, main, elements);
  const children = elements.map(({ node }) => node).filter(({ name }) => name === "compiler");
  const findAsset = assetFinder(memorySource(files), { ...elements[0].node, children });
  for (const written of elements.filter(({ node }) => ASSETS.includes(node.name))) {
    const setting = written.node.name === "texture" ? "texturedir" : "meshdir";
    const folder = resolveFrom(main, compiler[setting] || compiler.assetdir || ".");
    for (const [attribute, value] of Object.entries(written.node.attributes)) {
      if (!attribute.startsWith("file") || value === "") continue;
      // The finder leaves its warning on the element.
      const node = { ...written.node };
      const found = await findAsset(node, attribute).catch(() => undefined);
      const state = !found ? "missing" : node.warnings ? "guessed" : "found";
      const target =
        found?.path ?? resolveFrom(`${folder}/file`, compiler.strippath === "true" ? basename(value) : value);
      references.push(referenceAt(written, attribute, { kind: "file", target, state }, (to) => pathFrom(folder, to)));
    }
  }
  return [...references, ...folders];
}

/** In MJCF and URDF files. One that others include is read as a part of each, since its paths count from there. */
export async function modelReferences(files: FileMap, models: readonly string[]): Promise<Reference[]> {
  const byModel = new Map<string, Reference[]>();
  for (const file of models) {
    const elements = elementsOf(file, files.get(file) as Uint8Array);
    if (elements[0]?.node.name === "robot") byModel.set(file, urdfReferences(files, file, elements));
    else if (elements.length > 0) byModel.set(file, await mjcfReferences(files, file));
  }
  const included = new Set(
    [...byModel.values()].flat().flatMap(({ kind, target }) => (kind === "include" ? target : [])),
  );
  return [...byModel].flatMap(([file, references]) => (included.has(file) ? [] : references));
}
