// A piece is one of the MJCF files that robosuite puts a scene together from: an arena, an arm, a gripper, an object.
import { BenchwrightError } from "../../../core/error.ts";
import { decodeText, type FileSource, resolveFrom } from "../../../files/file-source.ts";
import { childrenNamed, descendants, errorAt, parseModelXml, type XmlNode } from "../../../physics/model/xml.ts";

/** The attributes that give or refer to a name. */
const NAMING = /^(name|objname|material|texture|mesh|hfield|target|actuator|(joint|geom|body|site|tendon)[12]?)$/;

export type Settings = Record<string, string | number | readonly number[]>;

export async function readAsset(files: FileSource, path: string): Promise<Uint8Array> {
  const bytes = await files.read(path);
  if (!bytes) throw new BenchwrightError("missing-file", `The asset ${path} does not exist.`, { file: path });
  return bytes;
}

/** Default classes are written into the elements that name them, and paths are made whole. No asset is read yet. */
export async function readPiece(files: FileSource, path: string): Promise<XmlNode> {
  const piece = parseModelXml(decodeText(await readAsset(files, path)), path);
  const classes = contentOf(piece, "default");
  piece.children = piece.children.filter(({ name }) => name !== "default");
  for (const node of descendants(piece)) {
    const { class: className, ...own } = node.attributes;
    const defaults = classes.find(({ attributes }) => attributes.class === className);
    node.attributes = { ...(defaults && childrenNamed(defaults, node.name)[0]?.attributes), ...own };
    if (own.file) node.attributes.file = resolveFrom(path, own.file);
  }
  return piece;
}

/** What the sections of one name, such as `asset`, hold. */
export function contentOf(piece: XmlNode, section: string): XmlNode[] {
  return childrenNamed(piece, section).flatMap(({ children }) => children);
}

export function elementsOf(root: XmlNode, tag: string): XmlNode[] {
  return descendants(root).filter(({ name }) => name === tag);
}

export function named(root: XmlNode, tag: string, name: string): XmlNode {
  const found = elementsOf(root, tag).find(({ attributes }) => attributes.name === name);
  if (!found) throw errorAt("bad-xml", root.place, `There is no <${tag}> called "${name}".`);
  return found;
}

export function toAttributes(settings: Settings): Record<string, string> {
  return Object.fromEntries(Object.entries(settings).map(([name, value]) => [name, [value].flat().join(" ")]));
}

export function set(node: XmlNode, settings: Settings): void {
  Object.assign(node.attributes, toAttributes(settings));
}

/** robosuite spares a name that already begins so, which would lose `top_level` of a cabinet that is called `top`. */
export function withPrefix(piece: XmlNode, prefix: string): XmlNode {
  for (const { attributes } of descendants(piece))
    for (const [attribute, value] of Object.entries(attributes))
      if (NAMING.test(attribute)) attributes[attribute] = prefix + value;
  return piece;
}

/** robosuite's convention. Only these geoms give inertia, and only they count in a touch. */
export function isCollisionGeom({ attributes }: XmlNode): boolean {
  return (attributes.group ?? "0") === "0";
}
