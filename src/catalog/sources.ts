import { bundledFiles } from "../files/bundled.ts";
import { type FileSource, layeredSource, memorySource } from "../files/file-source.ts";
import { installedPacks } from "../files/packs/installed.ts";

/** `files`, then what is installed. A bundle's own copy of an installed file comes first, so that it stays whole. */
export function withInstalledFiles(files: FileSource): FileSource {
  return layeredSource(files, memorySource(bundledFiles), installedPacks);
}
