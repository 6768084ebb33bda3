import { base64Decode } from "@bufbuild/protobuf/wire";
import { visit } from "jsonc-parser";
import { isRecord, quote } from "../core/values.ts";
import type { BenchmarkBundle } from "../env/benchmark.ts";
import { type Audit, auditSchema } from "./audit.ts";
import { type Receipt, receiptSchema } from "./receipt.ts";
import { conform, parseStored, unreadable } from "./stored-json.ts";

/** A receipt, with its audit bundle where the file is one. */
export interface OfficialFile {
  receipt: Receipt;
  audit?: Audit;
}

/** Far deeper than any receipt, and well within what recursion can take. */
const MOST_DEPTH = 100;

/** JSON readers differ on which of two equal keys counts, so the one that a person sees may not be the signed one. */
function requireUniqueKeys(text: string, file: string): void {
  const open: (Set<string> | undefined)[] = [];
  function enter(keys?: Set<string>): void {
    if (open.push(keys) > MOST_DEPTH) throw unreadable(file, "receipt", `it nests more than ${MOST_DEPTH} deep`);
  }
  visit(text, {
    onObjectBegin: () => enter(new Set()),
    onArrayBegin: () => enter(),
    onObjectEnd: () => void open.pop(),
    onArrayEnd: () => void open.pop(),
    onObjectProperty(key, _offset, _length, line) {
      const keys = open.at(-1);
      if (keys?.has(key)) throw unreadable(file, "receipt", `the key ${quote(key)} is repeated on line ${line + 1}`);
      keys?.add(key);
    },
  });
}

/** Reads a receipt, an audit bundle, or the JSON that `submit` prints. */
export function readOfficialFile(text: string, file: string): OfficialFile {
  const value = parseStored(text, file, "receipt");
  requireUniqueKeys(text, file);
  // With `seed_key` it is a bundle, even where `kind` was changed.
  const isAudit = isRecord(value) && (value.kind === "audit-bundle" || "seed_key" in value);
  if (isAudit) conform(auditSchema, value, file, "receipt");
  const receipt = isRecord(value) && value.kind !== "receipt" ? value.receipt : value;
  if (!isRecord(receipt)) throw unreadable(file, "receipt", "it is neither a receipt nor an audit bundle");
  conform(receiptSchema, receipt, file, "receipt");
  // Not the schemas' copies: a signature covers keys that they would drop.
  return { receipt: receipt as Receipt, audit: isAudit ? (value as Audit) : undefined };
}

/** The benchmark that the episodes ran on. An adapter's audit has none. */
export function bundleOf({ benchmark }: Audit): BenchmarkBundle | undefined {
  const files = Object.entries(benchmark?.files ?? {}).map(([path, text]) => [path, base64Decode(text)] as const);
  return benchmark && { ...benchmark, files: new Map(files) };
}
