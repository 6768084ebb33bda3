import { digestBytes } from "../digest.ts";
import { decodeText, encodeText } from "../file-source.ts";

const CHECKSUM_DIGITS = 32;

export function isTexture(path: string): boolean {
  return /\.(png|jpe?g)$/i.test(path);
}

/** Undoes what a checkout on Windows does to text, so that each installed copy has the same bytes. */
export function withUnixLineEnds(path: string, bytes: Uint8Array): Uint8Array {
  const isText = /\.(xml|json|bddl|obj|mtl)$/i.test(path);
  return isText && bytes.includes(13) ? encodeText(decodeText(bytes).replace(/\r\n/g, "\n")) : bytes;
}

/** The first half of a SHA-256. */
export function checksum(bytes: Uint8Array): string {
  return digestBytes(bytes).slice(0, CHECKSUM_DIGITS);
}
