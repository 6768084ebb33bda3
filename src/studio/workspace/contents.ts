import { extname } from "pathe";
import { counted } from "../../core/counted.ts";
import type { FileMap } from "../../files/file-source.ts";
import { languageOf } from "../language/languages.ts";

const BINARY = ".stl .msh .skn .png .jpg .jpeg .ktx .onnx .data .onnx_data .bin .zip .gz .npy".split(" ");
const LARGEST_EDITABLE = 4 * 1024 * 1024;

/** Whether the editor opens it as text. */
export function isEditable(path: string, bytes: Uint8Array): boolean {
  if (bytes.length > LARGEST_EDITABLE || BINARY.includes(extname(path).toLowerCase())) return false;
  // What has a language is meant as text, even in UTF-16.
  return languageOf(path).id !== "plaintext" || !bytes.subarray(0, 1024).includes(0);
}

export function describeSize(bytes: number): string {
  return bytes < 1e6 ? `${Math.ceil(bytes / 1e3)} kB` : `${(bytes / 1e6).toFixed(1)} MB`;
}

export function describeUnlisted(count: number): string {
  return `${counted(count, "file")} on disk ${count === 1 ? "is" : "are"} not loaded, such as large logs or videos.`;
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
