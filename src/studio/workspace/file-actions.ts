import { BenchwrightError } from "../../core/error.ts";
import type { FileMap } from "../../files/file-source.ts";
import { freePath, isTaken, pathFault, pathsUnder } from "./paths.ts";
import { changeFiles, focusFile, useWorkspace } from "./workspace-store.ts";

function requireFree(files: FileMap, path: string): void {
  const fault =
    pathFault(path) ?? (isTaken(files, path) ? `${path} already exists, or lies inside a file.` : undefined);
  if (fault) throw new BenchwrightError("bad-path", fault);
}

export function createFile(path: string, bytes: Uint8Array = new Uint8Array()): void {
  requireFree(useWorkspace.getState().files, path);
  changeFiles([[path, bytes]]);
  focusFile(path);
}

/** Renames a file or a folder. Its tabs stay open. */
export function movePath(from: string, to: string): void {
  if (from === to) return;
  const { files, tabs, active } = useWorkspace.getState();
  requireFree(files, to);
  const moves = new Map(pathsUnder(files, from).map((path) => [path, to + path.slice(from.length)]));
  const moved = (path: string): string => moves.get(path) ?? path;
  useWorkspace.setState({
    files: new Map([...files].map(([path, bytes]) => [moved(path), bytes])),
    tabs: tabs.map(moved),
    active: active && moved(active),
  });
}

export function deletePath(path: string): void {
  changeFiles(pathsUnder(useWorkspace.getState().files, path).map((each) => [each, undefined]));
}

/** Puts `files` in a new folder, named `name` or as near to it as is free, and returns that folder. */
export function addFolder(name: string, files: FileMap): string {
  const plain = name.replace(/[^\p{L}\p{N}_-]+/gu, "-").slice(0, 60);
  const folder = freePath(useWorkspace.getState().files, plain || "imported");
  changeFiles([...files].map(([path, bytes]) => [`${folder}/${path}`, bytes]));
  return folder;
}
