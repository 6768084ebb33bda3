import { type Alias, isAlias, isMap, isScalar, type ParsedNode, type Scalar, type YAMLMap, type YAMLSeq } from "yaml";
import { quote } from "../core/values.ts";
import type { Fault } from "./fault.ts";
import { DEEPEST_NESTING, LARGEST_EXPANSION, Refusal, tooDeep } from "./limits.ts";
import { decimalCommaFault, fractionKey, NUMBER_WITH_COMMA, splitNumbers } from "./repair/decimal-comma.ts";
import type { Span } from "./text.ts";

/** A value and where it is written. An alias has its own span and its anchor's children. */
export interface TreeNode extends Span {
  value: unknown;
  children?: Map<string | number, Child>;
  /** Levels of lists and maps, this one included. */
  height: number;
  /** One for each value and each character of text, with aliases expanded. */
  size: number;
}

export interface Child {
  key?: Span;
  node: TreeNode;
}

function leaf(value: unknown, from: number, to: number): TreeNode {
  return { from, to, value, height: 0, size: typeof value === "string" ? value.length + 1 : 1 };
}

class TreeBuilder {
  readonly faults: Fault[] = [];
  private readonly anchors = new Map<string, TreeNode>();
  private expansion = 0;

  constructor(private readonly text: string) {}

  build(source: ParsedNode | null, offset: number): TreeNode {
    if (!source) return leaf(null, offset, offset);
    if (isAlias(source)) return this.alias(source);
    const node = isScalar(source) ? this.scalar(source) : isMap(source) ? this.map(source) : this.list(source);
    if (source.anchor) this.anchors.set(source.anchor, node);
    return node;
  }

  private alias({ source, range: [from, to] }: Alias.Parsed): TreeNode {
    const anchor = this.anchors.get(source);
    if (!anchor) {
      const message = `No complete value above has the anchor ${quote(`&${source}`)}.`;
      this.faults.push({ from, to, code: "unknown-anchor", message, guessed: { from, to }, losesKeys: true });
      return leaf(null, from, to);
    }
    this.expansion += anchor.size;
    if (this.expansion > LARGEST_EXPANSION)
      throw new Refusal("too-many-aliases", "Aliases expand to more than 1 MiB, which is the limit.", from);
    return { ...anchor, from, to };
  }

  private scalar({ value, type, range: [from, to] }: Scalar.Parsed): TreeNode {
    if (typeof value !== "string") return leaf(value, from, to);
    if (type === "PLAIN" && NUMBER_WITH_COMMA.test(value)) return this.numberWithComma(from, to);
    if (value.includes("\uFFFD")) {
      const message = "This text has a character that is not valid UTF-8. Save the file as UTF-8.";
      this.faults.push({ from, to, code: "not-utf8", message, guessed: { from, to } });
    }
    return leaf(value, from, to);
  }

  private numberWithComma(from: number, to: number, advice?: string): TreeNode {
    const written = this.text.slice(from, to);
    this.faults.push(decimalCommaFault(written, { from, to }, advice));
    return leaf(Number.parseFloat(written.replace(",", ".")), from, to);
  }

  private list(source: YAMLSeq.Parsed): TreeNode {
    const { items } = source;
    const split = source.flow ? splitNumbers(items, this.text) : undefined;
    const advice = ", or put a space after the comma if these are two numbers";
    const nodes: TreeNode[] = [];
    for (let index = 0; index < items.length; index++) {
      const [from] = items[index].range;
      if (split?.firsts.has(index)) {
        const to = items[index + 1].range[1];
        if (split.certain) {
          nodes.push(this.numberWithComma(from, to, advice));
          index++;
          continue;
        }
        const fault = decimalCommaFault(this.text.slice(from, to), { from, to }, advice);
        const message = fault.message.replace(" has ", " is read as two numbers, but may have ");
        this.faults.push({ ...fault, message, severity: "warning", guessed: undefined });
      }
      nodes.push(this.build(items[index], from));
    }
    const values = nodes.map((node) => node.value);
    return this.collection(source, values, new Map(nodes.map((node, index) => [index, { node }])));
  }

  private map(source: YAMLMap.Parsed): TreeNode {
    const children = new Map<string, Child>();
    const merged: TreeNode[] = [];
    for (let index = 0; index < source.items.length; index++) {
      const pair = source.items[index];
      const key = this.build(pair.key, source.range[0]);
      const fraction = source.flow ? fractionKey(pair.value, source.items[index + 1]) : undefined;
      if (fraction) index++;
      const node =
        fraction && pair.value
          ? this.numberWithComma(pair.value.range[0], fraction.range[1])
          : this.build(pair.value, key.to);
      if (this.text.slice(key.from, key.to) === "<<") merged.push(node);
      else this.addEntry(children, key, node);
    }
    for (const node of merged) this.merge(children, node);
    // Unlike assignment, `fromEntries` makes `__proto__` an ordinary key.
    const value = Object.fromEntries([...children].map(([name, child]) => [name, child.node.value]));
    return this.collection(source, value, children);
  }

  private addEntry(children: Map<string, Child>, key: TreeNode, node: TreeNode): void {
    const { from, to } = key;
    const name = key.value === null ? this.text.slice(from, to) : key.children ? undefined : String(key.value);
    if (name === undefined)
      this.faults.push({ from, to, code: "syntax", message: "A key must be a name, not a list or a map." });
    else if (children.has(name))
      this.faults.push({ from, to, code: "duplicate-key", message: `The key ${quote(name)} is repeated. Keep one.` });
    else children.set(name, { key: { from, to }, node });
  }

  private merge(children: Map<string, Child>, merged: TreeNode): void {
    const sources = Array.isArray(merged.value) ? [...(merged.children?.values() ?? [])] : [{ node: merged }];
    for (const { node } of sources) {
      if (node.children && !Array.isArray(node.value)) {
        for (const [name, child] of node.children) if (!children.has(String(name))) children.set(String(name), child);
      } else if (this.faults.at(-1)?.from !== node.from) {
        const message = "The merge key << takes a map or a list of maps, as in <<: *defaults.";
        this.faults.push({ from: node.from, to: node.to, code: "syntax", message });
      }
    }
  }

  private collection(
    source: YAMLMap.Parsed | YAMLSeq.Parsed,
    value: unknown,
    children: Map<string | number, Child>,
  ): TreeNode {
    const [from, end] = source.range;
    // A block's own range runs on over the comments and blank lines after it.
    const node = { from, to: source.flow ? end : from, value, children, height: 1, size: 1 };
    for (const [name, child] of children) {
      node.to = Math.max(node.to, child.node.to);
      node.height = Math.max(node.height, child.node.height + 1);
      node.size += child.node.size + (typeof name === "string" ? name.length : 0);
    }
    if (node.height > DEEPEST_NESTING) throw tooDeep(from);
    return node;
  }
}

/** Plain values with their spans, aliases and merge keys resolved. */
export function buildTree(contents: ParsedNode | null, text: string): { root: TreeNode; faults: Fault[] } {
  const builder = new TreeBuilder(text);
  return { root: builder.build(contents, 0), faults: builder.faults };
}
