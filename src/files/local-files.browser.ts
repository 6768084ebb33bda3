import { type FileSource, memorySource } from "./file-source.ts";

/** A page has no working folder: the studio passes its workspace. */
export function localFiles(): FileSource {
  return memorySource(new Map());
}
