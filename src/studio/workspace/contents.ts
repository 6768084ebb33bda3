import { extname } from "pathe";

const BINARY = [".stl", ".msh", ".skn", ".png", ".jpg", ".jpeg", ".ktx", ".onnx", ".bin", ".zip", ".gz", ".npy"];
const LARGEST_EDITABLE = 4 * 1024 * 1024;

/** Whether the editor opens it as text. */
export function isEditable(path: string, bytes: Uint8Array): boolean {
  return bytes.length <= LARGEST_EDITABLE && !BINARY.includes(extname(path).toLowerCase());
}

export function sameBytes(a: Uint8Array | undefined, b: Uint8Array | undefined): boolean {
  return a === b || (!!a && !!b && a.length === b.length && a.every((byte, place) => byte === b[place]));
}

export function describeSize(bytes: number): string {
  return bytes < 1e6 ? `${Math.ceil(bytes / 1e3)} kB` : `${(bytes / 1e6).toFixed(1)} MB`;
}
