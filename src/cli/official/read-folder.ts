import { statSync } from "node:fs";
import { readdir } from "node:fs/promises";
import { join, normalize } from "pathe";
import { BenchwrightError } from "../../core/error.ts";
import { readInput } from "../user-files.ts";

export function isFolder(path: string): boolean {
  return statSync(path, { throwIfNoEntry: false })?.isDirectory() ?? false;
}

/** Every file below `folder`, as a request carries them. */
export async function readFolder(folder: string): Promise<Record<string, Uint8Array>> {
  if (!isFolder(folder)) throw new BenchwrightError("missing-file", `${folder} is not a folder.`);
  const files: [string, Uint8Array][] = [];
  for (const path of (await readdir(folder, { recursive: true })).map(normalize)) {
    if (!isFolder(join(folder, path))) files.push([path, await readInput(join(folder, path))]);
  }
  return Object.fromEntries(files);
}
