import { basename, dirname, join } from "pathe";
import type { ErrorCode } from "../../../core/error-codes.ts";
import { type FileSource, resolveFrom } from "../../../files/file-source.ts";
import type { FoundFile } from "../find-asset.ts";
import { warnAt } from "../notes.ts";
import { errorAt, type XmlNode } from "../xml.ts";
import { compilerOf, describeMesh, type MeshShape, meshShapes, replaceShape } from "./tree.ts";

/** How many folders above a URDF file its ROS package may start. */
const PACKAGE_DEPTH = 4;
/** How much of the end of another machine's path is looked for, in names. */
const LONGEST_TAIL = 8;
const ABOVE = Array.from({ length: PACKAGE_DEPTH + 1 }, (_, levels) => "../".repeat(levels));
/** The engine also takes its own `.msh`, in a collision. */
const READABLE = { visual: /\.(stl|obj|dae)$/i, collision: /\.(stl|obj|dae|msh)$/i };

/** Gives each `<mesh>` its file. All of them come from `files`, whatever the path's scheme. */
export async function readMeshFiles(files: FileSource, robot: XmlNode): Promise<void> {
  const { meshdir, assetdir, strippath } = compilerOf(robot);
  const folder = resolveFrom(robot.place.file, meshdir ?? assetdir ?? ".");
  const known = new Map<string, Uint8Array | undefined>();
  /** Each folder that was found elsewhere is reported once. */
  const moves = new Set<string>();

  async function first(paths: string[]): Promise<FoundFile | undefined> {
    for (const path of paths) {
      if (!known.has(path)) known.set(path, await files.read(path));
      const bytes = known.get(path);
      if (bytes) return { path, bytes };
    }
    return undefined;
  }

  for (const use of meshShapes(robot)) {
    const written = use.mesh.attributes.filename ?? "";
    if (!READABLE[use.shape.name as keyof typeof READABLE].test(written)) {
      giveUpMesh(use, "bad-mesh", "is not an STL, OBJ or Collada file. Export it as one of these.");
      continue;
    }
    const { meant, guesses } = placesOf(robot.place.file, folder, strippath === "true" ? basename(written) : written);
    const found = await first([...meant, ...guesses]);
    if (!found) {
      const cause = `does not exist (looked for ${meant[0]}). Put the file there, or correct the path.`;
      // URDFs are often passed on with their collision meshes alone, and without the large Collada visuals.
      if (/\.dae$/i.test(written)) giveUpMesh(use, "missing-file", cause);
      else throw errorAt("missing-file", use.mesh.place, `${describeMesh(use)} ${cause}`);
      continue;
    }
    use.mesh.files = { filename: found };
    const move = `${dirname(written)} ${dirname(found.path)}`;
    if (meant.includes(found.path) || found.path === resolveFrom(robot.place.file, written) || moves.has(move))
      continue;
    moves.add(move);
    const cause = `is not at that path, so ${found.path} stands in for it. So may other meshes of that folder.`;
    warnAt(use.link, "mesh-path", `${describeMesh(use)} ${cause}`);
  }
}

/** A visual is left out, with a warning. A collision is refused. */
export function giveUpMesh(use: MeshShape, code: ErrorCode, cause: string): void {
  const message = `${describeMesh(use)} ${cause}`;
  if (use.shape.name === "collision") throw errorAt(code, use.mesh.place, message);
  replaceShape(use);
  warnAt(use.link, code, `${message} Until then it is not drawn.`);
}

/** Where a mesh may be, in order. No ROS index is at hand, so a package is looked for in the folders above the file. */
export function placesOf(file: string, folder: string, reference: string): { meant: string[]; guesses: string[] } {
  const inFolder = (path: string): string => resolveFrom(join(folder, "file"), path);
  const above = (...paths: string[]): string[] =>
    ABOVE.flatMap((up) => paths.map((path) => join(dirname(file), up, path)));
  const [, scheme, written = reference] = /^(package|model|file):\/\/(.*)$/.exec(reference) ?? [];
  const spellings = [...new Set([written, scheme ? unescaped(written) : written])];

  const meant = spellings.flatMap((path) => {
    if (!scheme || scheme === "file") return inFolder(path.replace(/^\/(?=[A-Za-z]:)/, ""));
    const [packageName, ...rest] = path.split("/").filter(Boolean);
    return above(join(packageName, ...rest), join(...rest));
  });
  const guesses = spellings.flatMap((path) => {
    const names = path.split(/[/\\]+/).filter((name) => !/^\.{0,2}$/.test(name));
    const tails = names.map((_, start) => names.slice(start).join("/")).slice(-LONGEST_TAIL, -1);
    return [inFolder(basename(path)), ...tails.flatMap((tail) => above(tail))];
  });
  return { meant, guesses };
}

function unescaped(path: string): string {
  try {
    return decodeURIComponent(path);
  } catch {
    return path;
  }
}
