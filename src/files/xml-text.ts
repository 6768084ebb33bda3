import { getEncoding } from "encoding-sniffer/sniffer";
import { encodeText } from "./file-source.ts";

/** That of its byte-order mark or its declaration, or else UTF-8. */
export function xmlEncoding(bytes: Uint8Array): string {
  return getEncoding(bytes, { defaultEncoding: "utf-8" });
}

/** Bytes that do not fit its encoding give U+FFFD. */
export function decodeXml(bytes: Uint8Array): string {
  return new TextDecoder(xmlEncoding(bytes)).decode(bytes);
}

/** As UTF-8, with a byte-order mark where one must overrule a declaration of another encoding. */
export function encodeXml(text: string): Uint8Array {
  const bytes = encodeText(text);
  return decodeXml(bytes) === text ? bytes : encodeText(`\uFEFF${text}`);
}
