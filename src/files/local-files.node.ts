import type { FileSource } from "./file-source.ts";
import { folderSource } from "./folder-source.node.ts";

export function localFiles(): FileSource {
  return folderSource(process.cwd());
}
