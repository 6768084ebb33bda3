import type { Diagnostic, Finding, Path, TextRange } from "../core/diagnostic.ts";
import { type Fault, moveFault } from "./fault.ts";
import { Refusal, refuseUnlessSmallText } from "./limits.ts";
import type { ParsedDocument, Place } from "./parsed-document.ts";
import { readYaml } from "./read-yaml.ts";
import { repairFence } from "./repair/fence.ts";
import { repairJson } from "./repair/json.ts";
import { spanInScalar } from "./scalar-offsets.ts";
import { applyEdits, asEdited, countUpTo, type EditedText, Lines, type Position, type Span } from "./text.ts";
import { buildTree, type Child, type TreeNode } from "./tree.ts";

/** The codes of findings that something is absent, which it may not be where text is unfinished or was dropped. */
const ABOUT_ABSENCE = /^(missing-(?!file)|no-success|argument-count)/;

const ABOUT_COUNT = /^(argument-count|bad-length|bad-range)$/;
const LONGEST_HINTED_LIST = 200;

/** A path with no telling extension is JSON if its text starts as JSON does. */
export function isJsonDocument(text: string, path: string): boolean {
  return /\.json$/i.test(path) || (!/\.ya?ml$/i.test(path) && /^\s*\{\s*"/.test(text));
}

/** A test for whether a span touches any of `spans`. */
function touching(spans: Span[]): (span: Span) => boolean {
  spans.sort((a, b) => a.from - b.from);
  const starts = spans.map((span) => span.from);
  const furthest = [-1];
  for (const [index, span] of spans.entries()) furthest.push(Math.max(furthest[index], span.to));
  return ({ from, to }) => furthest[countUpTo(starts, to)] >= from;
}

class SourceDocument implements ParsedDocument {
  readonly value: unknown;
  readonly diagnostics: readonly Diagnostic[];
  private readonly lines: Lines;
  private readonly source: EditedText;
  private readonly root: TreeNode;
  private readonly isGuessed: (span: Span) => boolean;
  private readonly mayLackKeys: (span: Span) => boolean;

  constructor(lines: Lines, source: EditedText, root: TreeNode, faults: Fault[]) {
    [this.lines, this.source, this.root, this.value] = [lines, source, root, root.value];
    this.diagnostics = faults
      .toSorted((a, b) => a.from - b.from)
      .map(({ severity = "error" as const, code, message, suggestion, ...span }) => ({
        severity,
        code,
        message,
        path: [],
        ...(suggestion !== undefined && { suggestion }),
        ...lines.rangeOf(span),
      }));
    this.isGuessed = touching(faults.flatMap(({ guessed }) => guessed ?? []));
    // A line that was dropped or moved may have been the last of the map above it.
    const withLineAbove = ({ from, to }: Span): Span => ({
      from: lines.spanOf(Math.max(1, lines.lineAt(from) - 1)).from,
      to,
    });
    this.mayLackKeys = touching(
      faults.flatMap(({ guessed, losesKeys }) => (guessed && losesKeys ? withLineAbove(guessed) : [])),
    );
  }

  private inOriginal({ from, to }: Span): Span {
    // An end is found from its last character, so that it stays clear of text that was dropped after it.
    const start = this.source.original(from);
    const end = to > from ? Math.min(this.source.original(to), this.source.original(to - 1) + 1) : start;
    return { from: start, to: end };
  }

  private find(path: Path, at: Finding["at"], within?: Span): { span: Span; key?: Span } {
    let child: Child = { node: this.root };
    let found = 0;
    for (const step of path) {
      const next = child.node.children?.get(Array.isArray(child.node.value) ? Number(step) : String(step));
      if (!next) break;
      child = next;
      found++;
    }
    const { from, to, value } = child.node;
    const part = within && typeof value === "string" && spanInScalar(this.source.text.slice(from, to), value, within);
    if (part) return { span: this.inOriginal({ from: from + part.from, to: from + part.to }) };
    const key = child.key && this.inOriginal(child.key);
    return { span: at === "key" && key && found === path.length ? key : this.inOriginal(child.node), key };
  }

  rangeOf(path: Path, at?: Finding["at"], within?: Span): TextRange {
    return this.lines.rangeOf(this.find(path, at, within).span);
  }

  placeAt(position: Position): Place | undefined {
    const offset = this.lines.offsetOf(position);
    const holds = (span: Span | undefined): boolean => {
      const { from, to } = span ? this.inOriginal(span) : { from: 0, to: -1 };
      return from <= offset && offset <= to;
    };
    const search = (node: TreeNode, path: Path): Place => {
      for (const [step, child] of node.children ?? []) {
        if (holds(child.key)) return { path: [...path, step], at: "key" };
        if (holds({ from: Math.min(child.key?.to ?? child.node.from, child.node.from), to: child.node.to }))
          return search(child.node, [...path, step]);
      }
      return { path, at: "value" };
    };
    return holds(this.root) ? search(this.root, []) : undefined;
  }

  /** `[slide,0,15]` is taken as written, so a wrong count is the only sign of its decimal comma. */
  private withCommaHint(finding: Finding, { from, to }: Span): Finding {
    if (!ABOUT_COUNT.test(finding.code)) return finding;
    const written = this.lines.text.slice(Math.max(0, from - 2), Math.min(to, from + LONGEST_HINTED_LIST));
    const hint = " If this has a decimal comma, write a point.";
    return /\d,\d+,\d|^\d,\d/.test(written) ? { ...finding, message: finding.message + hint } : finding;
  }

  place(findings: readonly Finding[]): Diagnostic[] {
    if (this.value === undefined) return [...this.diagnostics];
    const placed = new Map<string, Diagnostic>();
    for (const finding of findings) {
      const { span, key } = this.find(finding.path, finding.at, finding.within);
      const firstLine = this.lines.spanOf(this.lines.lineAt(span.from));
      const head = { from: span.from, to: Math.max(span.from, Math.min(span.to, firstLine.to)) };
      const shown = key && (span.to > firstLine.to || span.to === span.from) ? key : head;
      const isWord = span.to <= firstLine.to && finding.path.length > 0;
      if (this.isGuessed(isWord ? span : { from: shown.from, to: shown.from })) continue;
      if (ABOUT_ABSENCE.test(finding.code)) {
        const contents = this.find(finding.path, "value").span;
        const isOpen = isWord && contents.to <= firstLine.to && this.isGuessed({ from: contents.to, to: contents.to });
        if (isOpen || this.mayLackKeys(contents)) continue;
      }
      // A fault in an anchor is found once for each alias.
      const identity = `${shown.from} ${finding.code} ${finding.message}`;
      if (!placed.has(identity))
        placed.set(identity, { ...this.withCommaHint(finding, head), ...this.lines.rangeOf(shown) });
    }
    return [...this.diagnostics, ...[...placed.values()].sort((a, b) => a.line - b.line || a.column - b.column)];
  }
}

/** Reads YAML, or JSON where `path` says so. It never throws: `value` is undefined where the text is refused. */
export function parseDocument(text: string, path: string): ParsedDocument {
  let original: EditedText = { text: "", original: (offset) => offset };
  try {
    refuseUnlessSmallText(text);
    original = { ...original, text: asEdited(text) };
    const fence = repairFence(original.text);
    const bare = applyEdits(original, fence.edits);
    const json = isJsonDocument(bare.text, path) ? repairJson(bare.text) : { faults: [], edits: [] };
    const { source, document, faults } = readYaml(applyEdits(bare, json.edits));
    const tree = buildTree(document.contents, source.text);
    const allFaults = fence.faults.concat(
      json.faults.map((fault) => moveFault(fault, bare.original)),
      faults,
      tree.faults.map((fault) => moveFault(fault, source.original)),
    );
    return new SourceDocument(new Lines(original.text), source, tree.root, allFaults);
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    const from = Math.min(error.offset, original.text.length);
    const nothing = { from: 0, to: 0, value: undefined, height: 0, size: 0 };
    const fault = { from, to: from, code: error.code, message: error.message };
    return new SourceDocument(new Lines(original.text), original, nothing, [fault]);
  }
}
