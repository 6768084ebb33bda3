import { basename, normalize } from "pathe";
import { BenchwrightError } from "../document/error.ts";
import { decodeText, type FileSource, resolveFrom } from "../files/file-source.ts";
import { assetPath } from "./asset-path.ts";
import { prepareUrdf, urdfMeshPaths, wrapUrdf } from "./urdf.ts";
import {
  childrenNamed,
  DEEPEST_NESTING,
  descendants,
  errorAt,
  parseModelXml,
  settingsOf,
  tooDeep,
  type XmlNode,
} from "./xml.ts";

const MOST_DOCUMENTS = 1000;
const MOST_XML_MIB = 32;

/** One read of a model, with its limits, which count a file as often as it is included. */
interface Reading {
  files: FileSource;
  documents: number;
  xmlBytes: number;
}

/**
 * Reads an MJCF or URDF file as one MJCF tree: includes are spliced in, and each element holds the files that it names.
 * The caller may edit the tree before it compiles it.
 */
export async function readModel(files: FileSource, path: string): Promise<XmlNode> {
  const file = normalize(path);
  const bytes = await files.read(file);
  if (!bytes) throw new BenchwrightError("missing-file", `The model file ${file} does not exist.`, { file });
  const reading = { files, documents: 0, xmlBytes: 0 };
  const root = await readDocument(reading, parse(reading, file, bytes), [file], 0);
  return root.name === "robot" ? wrapUrdf(root) : root;
}

function parse(reading: Reading, file: string, bytes: Uint8Array): XmlNode {
  const start = { file, line: 1, column: 1 };
  reading.xmlBytes += bytes.length;
  if (++reading.documents > MOST_DOCUMENTS)
    throw errorAt("bad-xml", start, `The scene includes more than ${MOST_DOCUMENTS} files.`);
  if (reading.xmlBytes > MOST_XML_MIB * 1024 * 1024)
    throw errorAt("bad-xml", start, `The scene has more than ${MOST_XML_MIB} MiB of XML.`);
  return parseModelXml(decodeText(bytes), file);
}

/** `open` lists the files that lead here, this one last. */
async function readDocument(reading: Reading, root: XmlNode, open: string[], depth: number): Promise<XmlNode> {
  if (root.name === "robot") prepareUrdf(root);
  else if (root.name !== "mujoco")
    throw errorAt("bad-xml", root.place, `A model starts with <mujoco> or <robot>, not <${root.name}>.`);
  const main = root.place.file;
  await spliceIncludes(reading, root, main, open, depth);

  const compilerParent = root.name === "robot" ? childrenNamed(root, "mujoco")[0] : root;
  const compiler = settingsOf(compilerParent, "compiler");
  for (const node of descendants(root)) {
    if (node.name === "model" && node.attributes.file) {
      const { path, bytes } = await find(reading, node, "file", searchPaths(main, node, "", node.attributes.file));
      refuseCycle(node, path, open);
      node.model = await readDocument(reading, parse(reading, path, bytes), [...open, path], depth + 1);
      continue;
    }
    for (const [attribute, written] of Object.entries(node.attributes)) {
      if (!attribute.startsWith("file") || written === "" || !readsFiles(root, node)) continue;
      const folder = (node.name === "texture" ? compiler.texturedir : compiler.meshdir) ?? compiler.assetdir ?? "";
      const reference = compiler.strippath === "true" ? basename(written) : written;
      const paths =
        root.name === "robot" ? urdfMeshPaths(main, folder, reference) : searchPaths(main, node, folder, reference);
      node.files = { ...node.files, [attribute]: await find(reading, node, attribute, paths) };
    }
  }
  for (const { attributes } of childrenNamed(compilerParent, "compiler"))
    for (const setting of ["meshdir", "texturedir", "assetdir", "strippath"]) delete attributes[setting];
  return root;
}

function readsFiles(root: XmlNode, node: XmlNode): boolean {
  return (root.name === "robot" ? ["mesh"] : ["mesh", "texture", "hfield", "skin", "flexcomp"]).includes(node.name);
}

async function spliceIncludes(
  reading: Reading,
  parent: XmlNode,
  main: string,
  open: string[],
  depth: number,
): Promise<void> {
  if (depth > DEEPEST_NESTING) throw tooDeep(parent.place);
  const groups: XmlNode[][] = [];
  for (const child of parent.children) {
    if (child.name !== "include") {
      if (child.children.length > 0) await spliceIncludes(reading, child, main, open, depth + 1);
      groups.push([child]);
      continue;
    }
    if (!child.attributes.file) throw errorAt("bad-xml", child.place, "<include> needs a file attribute.");
    const { path, bytes } = await find(reading, child, "file", searchPaths(main, child, "", child.attributes.file));
    refuseCycle(child, path, open);
    const included = parse(reading, path, bytes);
    await spliceIncludes(reading, included, main, [...open, path], depth);
    groups.push(included.children);
  }
  parent.children = groups.flat();
}

function refuseCycle(node: XmlNode, path: string, open: string[]): void {
  if (open.includes(path))
    throw errorAt("bad-xml", node.place, `${path} includes itself: ${[...open, path].join(" → ")}.`);
}

/** As the engine looks: from the main file first, then from the included file that names it. */
function searchPaths(main: string, node: XmlNode, folder: string, reference: string): string[] {
  const { file } = node.place;
  return [assetPath(main, folder, reference), assetPath(file, folder, reference), resolveFrom(file, reference)];
}

async function find(
  { files }: Reading,
  node: XmlNode,
  attribute: string,
  paths: string[],
): Promise<{ path: string; bytes: Uint8Array }> {
  for (const path of new Set(paths)) {
    const bytes = await files.read(path);
    if (bytes) return { path, bytes };
  }
  const cause = `The ${node.name} file "${node.attributes[attribute]}" does not exist (looked for ${paths[0]}).`;
  throw errorAt("missing-file", node.place, cause);
}
