import { base64Decode } from "@bufbuild/protobuf/wire";
import type { z } from "zod";
import type { BenchmarkBundle } from "../benchmark/benchmark.ts";
import { BenchwrightError, messageOf } from "../document/error.ts";
import { isRecord } from "../document/values.ts";
import { AUDIT_FORMAT, type Audit, auditSchema } from "../scoring/audit.ts";
import { RECEIPT_FORMAT, type Receipt, receiptSchema } from "../scoring/receipt.ts";

/** A receipt, with its audit bundle where the file is one. */
export interface OfficialFile {
  receipt: Receipt;
  audit?: Audit;
}

/** Returns the value itself, not the schema's copy: a signature covers keys that the schema would drop. */
function conform<T>(schema: z.ZodType<T>, value: Record<string, unknown>, newest: number, file: string): T {
  if (typeof value.format === "number" && value.format > newest) {
    const message = `${file} has format ${value.format}, and this release reads format ${newest}. Update Benchwright.`;
    throw new BenchwrightError("newer-format", message);
  }
  const issue = schema.safeParse(value).error?.issues[0];
  if (issue)
    throw new BenchwrightError("bad-receipt", `${file} is damaged at ${issue.path.join(".")}: ${issue.message}.`);
  return value as T;
}

/** Reads a receipt, an audit bundle, or the JSON that `submit` prints. */
export function readOfficialFile(text: string, file: string): OfficialFile {
  let value: unknown;
  try {
    value = JSON.parse(text);
  } catch (error) {
    throw new BenchwrightError("bad-receipt", `${file} is not JSON: ${messageOf(error)}.`);
  }
  const inner = isRecord(value) && value.kind !== "receipt" ? value.receipt : value;
  if (!isRecord(value) || !isRecord(inner)) {
    throw new BenchwrightError("bad-receipt", `${file} is neither a receipt nor an audit bundle.`);
  }
  const receipt = conform(receiptSchema, inner, RECEIPT_FORMAT, file);
  return value.kind === "audit-bundle"
    ? { receipt, audit: conform(auditSchema, value, AUDIT_FORMAT, file) }
    : { receipt };
}

/** The benchmark that the episodes ran on. An adapter's audit has none. */
export function bundleOf({ benchmark }: Audit): BenchmarkBundle | undefined {
  const files = Object.entries(benchmark?.files ?? {}).map(([path, text]) => [path, base64Decode(text)] as const);
  return benchmark && { ...benchmark, files: new Map(files) };
}
