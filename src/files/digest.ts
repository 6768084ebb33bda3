import { bytesToHex } from "@noble/hashes/utils.js";
import { startSha256 } from "#running-sha256";
import { encodeText, type FileMap } from "./file-source.ts";

/** SHA-256, in hexadecimal. */
export function digestBytes(bytes: Uint8Array): string {
  const hash = startSha256();
  hash.update(bytes);
  return bytesToHex(hash.digest());
}

/** Covers each path and its bytes, in any order. */
export function digestFiles(files: FileMap): string {
  const entries = [...files].sort(([a], [b]) => (a < b ? -1 : 1)).map(([path, bytes]) => [path, digestBytes(bytes)]);
  return digestBytes(encodeText(JSON.stringify(entries)));
}
