import { sha1 } from "@noble/hashes/legacy.js";
import { bytesToHex } from "@noble/hashes/utils.js";
import { encodeText, type FileMap } from "../file-source.ts";
import originals from "./originals.json";

/** Each pack file that is only seen, which a pack may have with any content, and the original's id in git. */
const ORIGINALS: ReadonlyMap<string, string> = new Map(Object.entries(originals));

export function isOnlySeen(path: string): boolean {
  return ORIGINALS.has(path);
}

function gitId(bytes: Uint8Array): string {
  return bytesToHex(
    sha1
      .create()
      .update(encodeText(`blob ${bytes.length}\0`))
      .update(bytes)
      .digest(),
  );
}

/** The paths of those pack files among `files` that are not the originals. */
export function standInsAmong(files: FileMap): string[] {
  return [...files]
    .flatMap(([path, bytes]) => (isOnlySeen(path) && gitId(bytes) !== ORIGINALS.get(path) ? path : []))
    .sort();
}
