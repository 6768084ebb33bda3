import { decodeXml } from "../../files/xml-text.ts";
import { warnAt, warnOfRefusal } from "./notes.ts";
import { errorAt, type Place, parseModelXml, type XmlNode } from "./xml.ts";

export const NOT_UTF8 = "Save the file as UTF-8, or name its encoding in <?xml … encoding=…?>.";

const OPENING_DECLARATIONS = /^(?:\s*<\?[\s\S]*?\?>)*/;
const COMMENT_OR_DECLARATION = /<!--[\s\S]*?(?:-->|$)|<\?/g;

/** Parses one file of a model. What is amiss in its text, but does not stop it, is a warning on the root. */
export function readXml(bytes: Uint8Array, file: string): XmlNode {
  const text = decodeXml(bytes);
  function placeOf(offset: number): Place {
    const lines = text.slice(0, offset).split(/\r\n?|\n/);
    return { file, line: lines.length, column: lines[lines.length - 1].length + 1 };
  }

  if (text.includes("\0"))
    throw errorAt("not-text", placeOf(0), `The file is not UTF-8 text, but UTF-16 or binary. ${NOT_UTF8}`);
  const root = parseModelXml(text, file);
  const lost = text.indexOf("\uFFFD");
  if (lost >= 0)
    warnAt(root, "not-utf8", `These bytes are not UTF-8, and read as "\uFFFD". ${NOT_UTF8}`, placeOf(lost));
  if (bytes.includes(0)) warnOfRefusal(root, "it is UTF-16. Save it as UTF-8", placeOf(0));

  const opening = OPENING_DECLARATIONS.exec(text)?.[0].length ?? 0;
  for (const { 0: markup, index } of text.matchAll(COMMENT_OR_DECLARATION)) {
    if (markup !== "<?" || index < opening) continue;
    warnOfRefusal(root, "<?…?> must come before all else, comments too", placeOf(index));
    break;
  }
  return root;
}
