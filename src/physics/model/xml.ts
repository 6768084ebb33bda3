import { parseXml, XmlElement, XmlError } from "@rgrove/parse-xml";
import { BenchwrightError } from "../../core/error.ts";
import type { ErrorCode } from "../../core/error-codes.ts";

/** Lines and columns count from 1. */
export interface Place {
  file: string;
  line: number;
  column: number;
}

/** An element of a model, which remembers where it was written. MJCF and URDF have no text content. */
export interface XmlNode {
  name: string;
  attributes: Record<string, string>;
  children: XmlNode[];
  place: Place;
  /** The files that its attributes name, by attribute. */
  files?: Record<string, { path: string; bytes: Uint8Array }>;
  /** The document that a `<model>` asset names. */
  model?: XmlNode;
  /** See `warnAt`. */
  warnings?: readonly { code: string; message: string; place: Place }[];
  /** Set where it is simulated otherwise than under revision 1 of the rules. */
  isRevised?: boolean;
}

/** The engine's stack ends at about 400 nested bodies. */
export const DEEPEST_NESTING = 200;

export function errorAt(code: ErrorCode, place: Place, cause: string): BenchwrightError {
  return new BenchwrightError(code, `${place.file}:${place.line}:${place.column}: ${cause}`, { ...place });
}

export function element(
  name: string,
  place: Place,
  attributes: Record<string, string> = {},
  children: XmlNode[] = [],
): XmlNode {
  return { name, attributes, children, place };
}

export function childrenNamed(parent: XmlNode, name: string): XmlNode[] {
  return parent.children.filter((child) => child.name === name);
}

/** `root` and all below it, in document order; with `intoModels`, nested documents too. */
export function descendants(root: XmlNode, intoModels = false, found: XmlNode[] = []): XmlNode[] {
  found.push(root);
  if (intoModels && root.model) descendants(root.model, true, found);
  for (const child of root.children) descendants(child, intoModels, found);
  return found;
}

/** The attributes of a section such as `<compiler>`, which may be repeated: the last value wins. */
export function settingsOf(root: XmlNode, section: string): Partial<Record<string, string>> {
  return Object.assign({}, ...childrenNamed(root, section).map((node) => node.attributes));
}

// Private-use characters stand in, one for one, for those that the engine allows in a value and XML does not.
const AMPERSAND = "\uE000";
const LESS_THAN = "\uE001";
const COMMENT_OR_TAG = /<!--[\s\S]*?(?:-->|$)|<\?[\s\S]*?(?:\?>|$)|<[A-Za-z](?:[^<>"']|"[^"]*"|'[^']*')*/g;

/** Real files have `--` in comments, a declaration after a licence, a bare `&`, or no space between attributes. */
function toStrictXml(text: string): string {
  return text.replace(COMMENT_OR_TAG, (markup) => {
    if (/^<[!?]/.test(markup)) return /(--|\?)>$/.test(markup) ? markup.replace(/[^\n]/g, " ") : markup;
    return markup.replace(/("[^"]*"|'[^']*')(?=([A-Za-z])?)/g, (_, value: string, next?: string) => {
      const strict = value.replace(/&(?!(?:amp|lt|gt|quot|apos|#\d+|#x[\da-fA-F]+);)/g, AMPERSAND);
      // A `<` on a later line is more likely the sign of a missing quote, which the parser should report here.
      return (value.includes("\n") ? strict : strict.replaceAll("<", LESS_THAN)) + (next ? " " : "");
    });
  });
}

export function parseModelXml(source: string, file: string): XmlNode {
  const text = toStrictXml(source.replace(/\r\n?/g, "\n"));
  let line = 1;
  let lineStart = 0;
  let lineEnd = text.indexOf("\n");

  /** Offsets must come in rising order. */
  function placeOf(offset: number): Place {
    for (; lineEnd >= 0 && lineEnd < offset; lineEnd = text.indexOf("\n", lineStart)) {
      line++;
      lineStart = lineEnd + 1;
    }
    return { file, line, column: offset - lineStart + 1 };
  }

  function convert(source: XmlElement): XmlNode {
    const node = element(source.name, placeOf(source.start));
    for (const [name, value] of Object.entries(source.attributes))
      node.attributes[name] = value.replaceAll(AMPERSAND, "&").replaceAll(LESS_THAN, "<");
    node.children = source.children.filter((child) => child instanceof XmlElement).map(convert);
    return node;
  }

  try {
    return convert(parseXml(text, { includeOffsets: true, ignoreUndefinedEntities: true }).root as XmlElement);
  } catch (error) {
    if (error instanceof RangeError) throw tooDeep({ file, line: 1, column: 1 });
    if (!(error instanceof XmlError)) throw error;
    const cause = error.message.replace(/ \(line \d+, column \d+\)[\s\S]*/, "");
    throw errorAt("bad-xml", { file, line: error.line, column: error.column }, `Malformed XML. ${cause}.`);
  }
}

export function tooDeep(place: Place): BenchwrightError {
  return errorAt("bad-xml", place, `Elements are nested more than ${DEEPEST_NESTING} deep.`);
}
