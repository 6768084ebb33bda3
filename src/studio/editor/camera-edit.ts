import { isCollection, isMap, isPair, type Pair, type ParsedNode, type YAMLMap, type YAMLSeq } from "yaml";
import { BenchwrightError } from "../../core/error.ts";
import { isRecord } from "../../core/values.ts";
import { composeDocuments } from "../../document/compose.ts";
import { isJsonDocument, parseDocument } from "../../document/parse.ts";

type Collection = YAMLMap.Parsed | YAMLSeq.Parsed;
type Item = ParsedNode | Pair<ParsedNode, ParsedNode | null>;

/** A view of the scene, in the words of a spec. */
export interface Shot {
  camera: { pos: number[]; look_at: number[]; up?: number[]; fovy: number };
  size: { width: number; height: number };
}

export interface CameraEdit {
  text: string;
  name: string;
  /** The term that observes it. A spec with the default observation gets none, since a list would replace that. */
  term?: string;
}

/** On one line. Every text in it is a plain word. */
function written(value: unknown, isJson: boolean): string {
  if (Array.isArray(value)) return `[${value.map((each) => written(each, isJson)).join(", ")}]`;
  if (!isRecord(value)) return isJson ? JSON.stringify(value) : String(value);
  return `{ ${Object.entries(value)
    .map((entry) => entry.map((each) => written(each, isJson)).join(": "))
    .join(", ")} }`;
}

/** A block's own range may take in the comments that head what follows it. */
function endOf(item: Item): number {
  if (isPair(item)) return endOf(item.value ?? item.key);
  return isCollection(item) && !item.flow ? endOf(item.items.at(-1) as Item) : item.range[1];
}

function lineUpTo(text: string, offset: number): string {
  return text.slice(0, offset).slice(text.lastIndexOf("\n", offset) + 1);
}

/** Adds to the end of a map or a list, in its style. Nothing else moves. */
function append(text: string, collection: Collection, entry: string): string {
  const newline = text.includes("\r\n") ? "\r\n" : "\n";
  const insert = (at: number, added: string): string =>
    text.slice(0, at) + added.replaceAll("\n", newline) + text.slice(at);
  const last = collection.items.at(-1) as Item | undefined;
  if (!last) return insert(collection.range[0] + 1, entry);
  if (collection.flow) {
    const before = lineUpTo(text, (isPair(last) ? last.key : last).range[0]);
    return insert(endOf(last), `,${before.trim() ? " " : `\n${before}`}${entry}`);
  }
  const indent = lineUpTo(text, collection.range[0]).replace(/\S.*/, "");
  const lines = `${isMap(collection) ? "" : "- "}${entry}`.replace(/^/gm, indent);
  const nextLine = text.indexOf("\n", endOf(last) - 1) + 1;
  return nextLine > 0 ? insert(nextLine, `${lines}\n`) : insert(text.length, `\n${lines}\n`);
}

function rootOf(text: string): YAMLMap.Parsed {
  return composeDocuments(text)[0].contents as YAMLMap.Parsed;
}

function withEntry(text: string, key: string, entry: string, isJson: boolean): string {
  const root = rootOf(text);
  const collection: unknown = root.get(key, true);
  if (isCollection(collection)) return append(text, collection as Collection, entry);
  return append(text, root, root.flow ? `${written(key, isJson)}: { ${entry} }` : `${key}:\n  ${entry}`);
}

/** A valid spec's text with one more camera, or as it is where it has this very camera. */
export function withCamera(text: string, path: string, { camera, size }: Shot, taken: readonly string[]): CameraEdit {
  const spec = parseDocument(text, path).value as { cameras?: object; observation?: { name?: string }[] };
  const cameras = Object.entries(spec.cameras ?? {});
  const twin = cameras.find(([, each]) => JSON.stringify(each) === JSON.stringify(camera));
  if (twin) return { text, name: twin[0] };

  const used = new Set([
    ...taken,
    ...cameras.map(([name]) => name),
    ...(spec.observation ?? []).map(({ name }) => name),
  ]);
  let name = "view";
  for (let copy = 2; used.has(name) || used.has(`${name}_image`); copy++) name = `view_${copy}`;
  const term = { type: "camera", name: `${name}_image`, camera: name, ...size };

  const isJson = isJsonDocument(text, path);
  const entry = `${written(name, isJson)}: ${written(camera, isJson)}`;
  let edited = withEntry(text, "cameras", entry, isJson);
  if (spec.observation) edited = withEntry(edited, "observation", written(term, isJson), isJson);

  const wanted = {
    ...spec,
    cameras: { ...spec.cameras, [name]: camera },
    observation: spec.observation && [...spec.observation, term],
  };
  const { value, diagnostics } = parseDocument(edited, path);
  if (diagnostics.some(({ severity }) => severity === "error") || JSON.stringify(value) !== JSON.stringify(wanted)) {
    const message = `${path} is written in a way that this cannot add to. Write this under "cameras" yourself: ${entry}`;
    throw new BenchwrightError("usage", message);
  }
  return { text: edited, name, term: spec.observation && term.name };
}
