import { basename } from "pathe";
import { digestBytes } from "../../files/digest.ts";
import { type FileSource, resolveFrom } from "../../files/file-source.ts";
import { assetPath } from "./asset-path.ts";
import { warnOfRefusal } from "./notes.ts";
import { NOT_UTF8 } from "./read-xml.ts";
import { childrenNamed, errorAt, settingsOf, type XmlNode } from "./xml.ts";

export interface FoundFile {
  path: string;
  bytes: Uint8Array;
}

/** The first of `paths` that exists, for the file that an attribute of `node` names. */
async function findFile(files: FileSource, node: XmlNode, attribute: string, paths: string[]): Promise<FoundFile> {
  for (const path of new Set(paths)) {
    const bytes = await files.read(path);
    if (bytes) return { path, bytes };
  }
  const written = node.attributes[attribute];
  const hint = written.includes("\uFFFD") ? ` Its name is not UTF-8. ${NOT_UTF8}` : "";
  const cause = `The ${node.name} file "${written}" does not exist (looked for ${paths[0]}).${hint}`;
  throw errorAt("missing-file", node.place, cause);
}

/** The file of an `<include>` or a `<model>`: beside the main file, or else beside the one that names it. */
export function findDocument(files: FileSource, main: string, node: XmlNode): Promise<FoundFile> {
  const paths = [main, node.place.file].map((from) => resolveFrom(from, node.attributes.file));
  return findFile(files, node, "file", paths);
}

/** Gives what finds the meshes, textures and the like of an MJCF document, whose includes are spliced in. */
export function assetFinder(
  files: FileSource,
  root: XmlNode,
): (node: XmlNode, attribute: string) => Promise<FoundFile> {
  const main = root.place.file;
  const compiler = settingsOf(root, "compiler");
  const compilers = childrenNamed(root, "compiler");
  const strips = compiler.strippath === "true";

  /** The engine looks under one folder to tell whether a path counts from the main file, and may read from another. */
  async function enginePath(node: XmlNode, setting: string, reference: string): Promise<string> {
    const { file } = node.place;
    const own = node.name === "mesh" || node.name === "texture" ? compiler[setting] : "";
    const probed = node.name === "flexcomp" ? "" : own || compiler.assetdir || "";
    if (file !== main && !strips && !(await files.read(assetPath(main, probed, reference))))
      return resolveFrom(file, reference);
    const folders = compilers.flatMap(({ attributes }) => attributes[setting] ?? attributes.assetdir ?? []);
    return assetPath(main, folders.at(-1) ?? "", reference);
  }

  return async (node, attribute) => {
    const { file } = node.place;
    const setting = node.name === "texture" ? "texturedir" : "meshdir";
    const reference = strips ? basename(node.attributes[attribute]) : node.attributes[attribute];
    const folder = compiler[setting] ?? compiler.assetdir ?? "";
    const likely = [
      assetPath(main, folder, reference),
      assetPath(file, folder, reference),
      resolveFrom(file, reference),
    ];
    const wanted = await enginePath(node, setting, reference);
    const found = await findFile(files, node, attribute, [wanted, ...likely]);
    if (found.path !== wanted)
      warnOfRefusal(node, `it looks for ${wanted}, which does not exist. Here ${found.path} is used`);
    // Revision 1 took the first likely file.
    else if (wanted !== likely[0] && node.name !== "texture" && node.name !== "skin") {
      const rival = await findFile(files, node, attribute, [...likely, wanted]);
      node.isRevised ||= rival.path !== wanted && digestBytes(rival.bytes) !== digestBytes(found.bytes);
    }
    return found;
  };
}
