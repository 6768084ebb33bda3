import { extname } from "pathe";
import type { FileMap } from "../../files/file-source.ts";

const BINARY = ".stl .msh .skn .png .jpg .jpeg .ktx .onnx .data .onnx_data .bin .zip .gz .npy".split(" ");
const LARGEST_EDITABLE = 4 * 1024 * 1024;

/** Whether the editor opens it as text. */
export function isEditable(path: string, bytes: Uint8Array): boolean {
  return bytes.length <= LARGEST_EDITABLE && !BINARY.includes(extname(path).toLowerCase());
}

export function describeSize(bytes: number): string {
  return bytes < 1e6 ? `${Math.ceil(bytes / 1e3)} kB` : `${(bytes / 1e6).toFixed(1)} MB`;
}

/** Files to write; those without bytes are to be deleted. */
export type FileChanges = Iterable<readonly [path: string, bytes: Uint8Array | undefined]>;

export function withChanges(before: FileMap, changes: FileChanges): FileMap {
  const files = new Map(before);
  for (const [path, bytes] of changes) {
    if (bytes) files.set(path, bytes);
    else files.delete(path);
  }
  return files;
}
