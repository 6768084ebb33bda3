import { decode, encode } from "@msgpack/msgpack";
import type { FileMap } from "../../files/file-source.ts";

/** A benchmark's bundle or a submission, as one blob. */
export function packFiles(value: { files: FileMap }): Uint8Array {
  return encode({ ...value, files: [...value.files] }, { ignoreUndefined: true });
}

export function unpackFiles<T extends { files: FileMap }>(blob: Uint8Array): T {
  const value = decode(blob) as { files: [string, Uint8Array][] };
  // Each is copied out of the blob, which a view would carry along whole to another thread.
  const files: FileMap = new Map(value.files.map(([path, bytes]) => [path, new Uint8Array(bytes)]));
  return { ...value, files } as T;
}
