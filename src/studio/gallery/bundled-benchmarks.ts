import { bundledFiles } from "../../files/bundled.ts";
import { decodeText, type FileMap } from "../../files/file-source.ts";
import { addFolder } from "../workspace/file-actions.ts";
import { openFile, useWorkspace } from "../workspace/workspace-store.ts";

/** The files of a bundled folder such as `benchmarks/lift`, by their names in it. */
export function bundledFolder(folder: string): FileMap {
  const prefix = `@benchwright/${folder}/`;
  const inside = [...bundledFiles].filter(([path]) => path.startsWith(prefix));
  return new Map(inside.map(([path, bytes]) => [path.slice(prefix.length), bytes]));
}

export function listBundled(): { name: string; spec: string }[] {
  const listed = [...bundledFiles].flatMap(([path, bytes]) => {
    const name = /^@benchwright\/benchmarks\/([^/]+)\/\1\.yaml$/.exec(path)?.[1];
    return name ? { name, spec: decodeText(bytes) } : [];
  });
  return listed.sort((a, b) => a.name.localeCompare(b.name));
}

export function hasCopyOf(name: string): boolean {
  return useWorkspace.getState().files.has(`${name}/${name}.yaml`);
}

/** Copies a bundled benchmark into a new folder of the workspace, and opens its spec. */
export function copyBundled(name: string): void {
  openFile(`${addFolder(name, bundledFolder(`benchmarks/${name}`))}/${name}.yaml`);
}

/** Opens the user's copy, making one if there is none. */
export function openBundled(name: string): void {
  if (hasCopyOf(name)) openFile(`${name}/${name}.yaml`);
  else copyBundled(name);
}
