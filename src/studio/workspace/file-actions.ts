import { BenchwrightError } from "../../core/error.ts";
import type { FileMap } from "../../files/file-source.ts";
import { ancestorsOf, freePath, isTaken, isWithin, movedPath, pathFault, pathsUnder } from "./paths.ts";
import { moveStored, saveNow, whileUnsaved } from "./saving.ts";
import { changeFiles, focusFile, moveFiles, useWorkspace } from "./workspace-store.ts";

function requireFree(files: FileMap, path: string): void {
  const file = ancestorsOf(path).find((each) => files.has(each));
  const taken = file ? `${file} is a file, not a folder.` : `${path} already exists.`;
  const fault = pathFault(path) ?? (isTaken(files, path) ? taken : undefined);
  if (fault) throw new BenchwrightError("bad-path", fault);
}

export function createFile(path: string, bytes: Uint8Array = new Uint8Array()): void {
  requireFree(useWorkspace.getState().files, path);
  changeFiles([[path, bytes]]);
  focusFile(path);
}

/** Throws why `from` cannot become `to`, if it cannot. */
export function checkMove(files: FileMap, from: string, to: string): void {
  if (isWithin(to, from)) throw new BenchwrightError("bad-path", `${from} cannot go inside itself.`);
  requireFree(new Map([...files].filter(([path]) => !isWithin(path, from))), to);
  const fault = pathsUnder(files, from)
    .map((path) => pathFault(movedPath(path, from, to)))
    .find(Boolean);
  if (fault) throw new BenchwrightError("bad-path", fault);
}

/** A file's new content, which holds only while it still has the old. */
export interface Rewrite {
  /** Before the move. */
  path: string;
  before: Uint8Array;
  after: Uint8Array;
}

/** Renames a file or a folder. Resolves to the files that changed meanwhile, and so were not rewritten. */
export function movePath(from: string, to: string, rewrites: readonly Rewrite[] = []): Promise<string[]> {
  return whileUnsaved(async () => {
    await saveNow();
    checkMove(useWorkspace.getState().files, from, to);
    const overtaken: string[] = [];
    await moveStored(from, to, () => {
      const edits = new Map<string, Uint8Array>();
      for (const { path, before, after } of rewrites) {
        if (useWorkspace.getState().files.get(path) === before) edits.set(movedPath(path, from, to), after);
        else overtaken.push(movedPath(path, from, to));
      }
      moveFiles(from, to, edits);
    });
    await saveNow();
    return overtaken;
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
