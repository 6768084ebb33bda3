import { transform } from "sucrase";
import { BenchwrightError, messageOf } from "../../core/error.ts";
import { decodeText } from "../../files/file-source.ts";

/** A policy's file as a JavaScript module, with every line where it was. */
export function toModule(path: string, bytes: Uint8Array): string {
  const text = decodeText(bytes);
  try {
    if (/\.json$/i.test(path)) return `export default JSON.parse(${JSON.stringify(JSON.stringify(JSON.parse(text)))});`;
    if (!/\.m?ts$/i.test(path)) return text;
    return transform(text, { transforms: ["typescript"], disableESTransforms: true }).code;
  } catch (error) {
    const { loc } = error as { loc?: { line: number; column: number } };
    const place = loc ? `${path}:${loc.line}:${loc.column}` : path;
    throw new BenchwrightError("bad-policy", `${place}: SyntaxError: ${messageOf(error).replace(/ \(\d+:\d+\)$/, "")}`);
  }
}
