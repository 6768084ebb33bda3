// A file's bytes as text to edit, and back.
import { encodeText } from "../../files/file-source.ts";
import { encodeXml, xmlEncoding } from "../../files/xml-text.ts";
import { languageOf } from "../language/languages.ts";

function decode(path: string, bytes: Uint8Array, fatal: boolean): string {
  return new TextDecoder(languageOf(path).role === "model" ? xmlEncoding(bytes) : "utf-8", { fatal }).decode(bytes);
}

/** Bytes that are no text give U+FFFD. */
export function textOf(path: string, bytes: Uint8Array): string {
  return decode(path, bytes, false);
}

/** Whether the text holds all that the bytes do. Otherwise saving it would destroy the rest. */
export function isWholeText(path: string, bytes: Uint8Array): boolean {
  try {
    decode(path, bytes, true);
    return true;
  } catch {
    return false;
  }
}

/** As UTF-8. A file that had a byte-order mark `before` keeps it. */
export function bytesOf(path: string, text: string, before?: Uint8Array): Uint8Array {
  if (before?.[0] === 0xef && before[1] === 0xbb && before[2] === 0xbf) return encodeText(`\uFEFF${text}`);
  return languageOf(path).role === "model" ? encodeXml(text) : encodeText(text);
}
