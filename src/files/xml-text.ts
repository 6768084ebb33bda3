import { getEncoding } from "encoding-sniffer/sniffer";
import { encodeText } from "./file-source.ts";

/** In the encoding of its byte-order mark or its declaration, or else as UTF-8. Bytes that do not fit give U+FFFD. */
export function decodeXml(bytes: Uint8Array): string {
  return new TextDecoder(getEncoding(bytes, { defaultEncoding: "utf-8" })).decode(bytes);
}

/** As UTF-8, with a byte-order mark where one must overrule a declaration of another encoding. */
export function encodeXml(text: string): Uint8Array {
  const bytes = encodeText(text);
  return decodeXml(bytes) === text ? bytes : encodeText(`\uFEFF${text}`);
}
