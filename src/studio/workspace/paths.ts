import { extname } from "pathe";
import type { FileMap } from "../../files/file-source.ts";

const LONGEST_PATH = 400;

/** Why `path` cannot name a file of the workspace, if it cannot. */
export function pathFault(path: string): string | undefined {
  const names = path.split("/");
  if (path.length > LONGEST_PATH) return `A path has at most ${LONGEST_PATH} characters.`;
  if (names.some((name) => name.trim() === "")) return "Give a path inside the workspace, such as my-task/scene.xml.";
  if (names.some((name) => name.startsWith(".")) || path.startsWith("@")) return "A name cannot start with . or @.";
  if (/[\\:\p{Cc}]/u.test(path)) return "A name cannot hold \\, : or a control character.";
  return undefined;
}

/** The folders above `path`, outermost first. */
export function ancestorsOf(path: string): string[] {
  return [...path.matchAll(/\//g)].map(({ index }) => path.slice(0, index));
}

/** Whether `path` is `place`, or lies below it. The top of the workspace is "". */
export function isWithin(path: string, place: string): boolean {
  return place === "" || path === place || path.startsWith(`${place}/`);
}

/** The file at `path`, or the files below the folder at `path`. */
export function pathsUnder(files: FileMap, path: string): string[] {
  return [...files.keys()].filter((other) => isWithin(other, path));
}

/** Where `path` is once the file or folder `from` has become `to`. */
export function movedPath(path: string, from: string, to: string): string {
  return isWithin(path, from) ? to + path.slice(from.length) : path;
}

/** Case is ignored, because the folder may be on a disk that ignores it. */
export function isTaken(files: FileMap, path: string): boolean {
  const wanted = `${path.toLowerCase()}/`;
  return [...files.keys()].some((other) => {
    const existing = `${other.toLowerCase()}/`;
    return existing.startsWith(wanted) || wanted.startsWith(existing);
  });
}

/** `path`, or else the first of `name-2.ext`, `name-3.ext`, … that nothing has. Its folder must not be a file. */
export function freePath(files: FileMap, path: string): string {
  const stem = path.slice(0, path.length - extname(path).length);
  let candidate = path;
  for (let copy = 2; isTaken(files, candidate); copy++) candidate = `${stem}-${copy}${extname(path)}`;
  return candidate;
}

/** The same files without the folders that they all lie in, and the innermost of those folders' names. */
export function withoutSharedFolders(files: FileMap): { name?: string; files: FileMap } {
  const paths = [...files.keys()];
  const folder = ancestorsOf(paths[0] ?? "").findLast((each) => paths.every((path) => path.startsWith(`${each}/`)));
  if (folder === undefined) return { files };
  return {
    name: folder.split("/").at(-1),
    files: new Map([...files].map(([path, bytes]) => [path.slice(folder.length + 1), bytes])),
  };
}
