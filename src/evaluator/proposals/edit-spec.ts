import { isCollection, isMap, isNode, isSeq, type Node, parseDocument, stringify } from "yaml";
import { BenchwrightError } from "../../core/error.ts";
import { isRecord, own } from "../../core/values.ts";
import { isJsonDocument } from "../../document/parse.ts";
import { applyEdits, type Edit, type Span } from "../../document/text.ts";
import type { BenchmarkBundle } from "../../env/benchmark.ts";
import { decodeText, encodeText } from "../../files/file-source.ts";
import { manifestChanges } from "../../manifest/changes.ts";
import type { Manifest } from "../../manifest/manifest.ts";

interface Source {
  text: string;
  isJson: boolean;
}

function notAlone(reason: string): BenchwrightError {
  return new BenchwrightError(
    "bad-proposal",
    `${reason}, so it cannot be changed alone. Propose the benchmark's files.`,
  );
}

function isSame(before: unknown, after: unknown): boolean {
  return manifestChanges(before, after).length === 0;
}

/** Each item of a list or entry of a mapping, on one line. */
function entriesOf(source: Source, collection: object): string[] {
  return Array.isArray(collection)
    ? collection.map((item) => inOneLine(source, item))
    : Object.entries(collection).map(([key, value]) => `${inOneLine(source, key)}: ${inOneLine(source, value)}`);
}

function inOneLine(source: Source, value: unknown): string {
  if (Array.isArray(value)) return `[${entriesOf(source, value).join(", ")}]`;
  if (isRecord(value)) return `{ ${entriesOf(source, value).join(", ")} }`;
  const isPlain = stringify([value], { collectionStyle: "flow", lineWidth: 0 }) === `[ ${value} ]\n`;
  return isPlain && !source.isJson ? String(value) : JSON.stringify(value);
}

/** A block's range includes its last line end, which this leaves out. */
function spanOf({ text }: Source, node: Node): Span {
  const [from, end] = node.range ?? [0, 0];
  return { from, to: from + text.slice(from, end).trimEnd().length };
}

/** The entries as further lines of the block that `node` is. */
function linesOf(source: Source, node: Node, entries: object): string {
  const { text } = source;
  const { from } = spanOf(source, node);
  const start = (text.includes("\r\n") ? "\r\n" : "\n") + " ".repeat(from - text.lastIndexOf("\n", from) - 1);
  return entriesOf(source, entries)
    .map((entry) => start + (isSeq(node) ? "- " : "") + entry)
    .join("");
}

function append(source: Source, node: Node & { flow?: boolean }, entries: object): Edit[] {
  if (Object.keys(entries).length === 0) return [];
  const last = isMap(node) ? node.items.at(-1)?.value : isSeq(node) && node.items.at(-1);
  const { to } = spanOf(source, isNode(last) ? last : node);
  if (node.flow) return [{ from: to, to, text: `, ${entriesOf(source, entries).join(", ")}` }];
  const lineEnd = to + source.text.slice(to).search(/\r?\n|$/);
  return [{ from: lineEnd, to: lineEnd, text: linesOf(source, node, entries) }];
}

/** The least edits, in the text's order for one place, that make `node` say `after`. */
function editsOf(source: Source, node: Node, before: unknown, after: unknown): Edit[] {
  if (isSame(before, after)) return [];
  if (node.anchor) throw notAlone(`The value marked &${node.anchor} may be used elsewhere in the benchmark's file`);
  if (isMap(node) && node.items.length > 0 && isRecord(before) && isRecord(after)) {
    const written = new Map(node.items.map(({ key, value }) => [String(key), value]));
    if ([...written].every(([key, value]) => isNode(value) && own(after, key) !== undefined)) {
      const added = Object.entries(after).filter(
        ([key, value]) => !written.has(key) && !isSame(own(before, key), value),
      );
      return [
        ...[...written].flatMap(([key, value]) => editsOf(source, value as Node, own(before, key), own(after, key))),
        ...append(source, node, Object.fromEntries(added)),
      ];
    }
  }
  if (isSeq(node) && node.items.length > 0 && Array.isArray(before) && Array.isArray(after)) {
    if (isSame(before, after.slice(0, before.length))) return append(source, node, after.slice(before.length));
  }
  const isSameKind = isSeq(node) ? Array.isArray(after) : isRecord(after);
  const staysBlock = isCollection(node) && !node.flow && isSameKind && Object.keys(after as object).length > 0;
  if (staysBlock) return [{ ...spanOf(source, node), text: linesOf(source, node, after as object).trimStart() }];
  // A block's dashes may stand in their key's column, where nothing else may.
  const indent = isSeq(node) && !node.flow ? "  " : "";
  return [{ ...spanOf(source, node), text: indent + inOneLine(source, after) }];
}

/** `bundle` with the values that differ in `next` written into its spec. The rest of the text stays as it is. */
export function withFields(bundle: BenchmarkBundle, served: Manifest, next: Manifest): BenchmarkBundle {
  const text = decodeText(bundle.files.get(bundle.entry) ?? new Uint8Array());
  const source = { text, isJson: isJsonDocument(text, bundle.entry) };
  const document = parseDocument(text);
  const edits = Object.entries(next.env_config_schema)
    .filter(([key, field]) => !isSame(served.env_config_schema[key], field))
    .flatMap(([key, field]) => {
      const node = document.getIn(["env_config_schema", key], true);
      if (!isNode(node)) throw notAlone(`${key} is not written under env_config_schema in the benchmark's own file`);
      return editsOf(source, node, served.env_config_schema[key], field);
    });
  const edited = applyEdits({ text, original: (offset) => offset }, edits).text;
  return { ...bundle, files: new Map([...bundle.files, [bundle.entry, encodeText(edited)]]) };
}
