import { normalize } from "pathe";
import { BenchwrightError } from "../../core/error.ts";
import type { FileSource } from "../../files/file-source.ts";
import { assetFinder, findDocument } from "./find-asset.ts";
import { warnOfDisplacedKeyframes } from "./included-keyframes.ts";
import { warnAt, warnOfRefusal } from "./notes.ts";
import { readXml } from "./read-xml.ts";
import { prepareUrdf } from "./urdf/prepare.ts";
import { wrapUrdf } from "./urdf/wrap.ts";
import { childrenNamed, DEEPEST_NESTING, descendants, errorAt, tooDeep, type XmlNode } from "./xml.ts";

const MOST_DOCUMENTS = 1000;
const MOST_XML_MIB = 32;

/** One read of a model, with its limits, which count a file as often as it is included. */
interface Reading {
  files: FileSource;
  documents: number;
  xmlBytes: number;
}

/** The includes of one document. */
interface Splicing {
  root: XmlNode;
  /** What each included file has brought, by its path. */
  inclusions: Map<string, XmlNode[]>;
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
  return readXml(bytes, file);
}

/** `open` lists the files that lead here, this one last. */
async function readDocument(reading: Reading, root: XmlNode, open: string[], depth: number): Promise<XmlNode> {
  if (root.name === "robot") {
    await prepareUrdf(reading.files, root);
    return root;
  }
  if (root.name !== "mujoco")
    throw errorAt("bad-xml", root.place, `A model starts with <mujoco> or <robot>, not <${root.name}>.`);
  const main = root.place.file;
  const inclusions = new Map<string, XmlNode[]>();
  await spliceIncludes(reading, root, { root, inclusions }, open, depth);
  warnOfDisplacedKeyframes(root, [...inclusions.values()]);

  const findAsset = assetFinder(reading.files, root);
  for (const node of descendants(root)) {
    if (node.name === "model" && node.attributes.file) {
      const { path, bytes } = await findDocument(reading.files, main, node);
      refuseCycle(node, path, open);
      node.model = await readDocument(reading, parse(reading, path, bytes), [...open, path], depth + 1);
      continue;
    }
    for (const [attribute, written] of Object.entries(node.attributes)) {
      if (!attribute.startsWith("file") || written === "" || !readsFiles(node)) continue;
      node.files = { ...node.files, [attribute]: await findAsset(node, attribute) };
    }
  }
  for (const { attributes } of childrenNamed(root, "compiler"))
    for (const setting of ["meshdir", "texturedir", "assetdir", "strippath"]) delete attributes[setting];
  return root;
}

function readsFiles(node: XmlNode): boolean {
  return ["mesh", "texture", "hfield", "skin", "flexcomp"].includes(node.name);
}

async function spliceIncludes(
  reading: Reading,
  parent: XmlNode,
  splicing: Splicing,
  open: string[],
  depth: number,
): Promise<void> {
  if (depth > DEEPEST_NESTING) throw tooDeep(parent.place);
  const { root, inclusions } = splicing;
  const groups: XmlNode[][] = [];
  for (const child of parent.children) {
    if (child.name !== "include") {
      if (child.children.length > 0) await spliceIncludes(reading, child, splicing, open, depth + 1);
      groups.push([child]);
      continue;
    }
    if (!child.attributes.file) throw errorAt("bad-xml", child.place, "<include> needs a file attribute.");
    const { path, bytes } = await findDocument(reading.files, root.place.file, child);
    refuseCycle(child, path, open);
    const included = parse(reading, path, bytes);
    if (inclusions.has(path))
      warnOfRefusal(root, `${path} is included twice. Use <replicate> or <attach>`, child.place);
    if (included.children.length === 0) warnOfRefusal(root, `${path} holds no element`, child.place);
    if (child.children.length > 0) warnOfRefusal(root, "<include> cannot hold elements", child.place);
    for (const { code, message, place } of included.warnings ?? []) warnAt(root, code, message, place);
    await spliceIncludes(reading, included, splicing, [...open, path], depth);
    inclusions.set(path, included.children);
    groups.push(included.children);
  }
  parent.children = groups.flat();
}

function refuseCycle(node: XmlNode, path: string, open: string[]): void {
  if (open.includes(path))
    throw errorAt("bad-xml", node.place, `${path} includes itself: ${[...open, path].join(" → ")}.`);
}
