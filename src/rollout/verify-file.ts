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

function refuseNewer({ format }: Record<string, unknown>, newest: number, file: string): void {
  if (typeof format !== "number" || format <= newest) return;
  const message = `${file} has format ${format}, and this release reads format ${newest}. Update Benchwright.`;
  throw new BenchwrightError("newer-format", message);
}

/** Returns the value itself, not the schema's copy: a signature covers keys that the schema would drop. */
function conform<T>(schema: z.ZodType<T>, value: Record<string, unknown>, file: string): T {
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
  // A later format may keep its receipt elsewhere. With `seed_key` it is a bundle, even where `kind` was changed.
  const isAudit = isRecord(value) && (value.kind === "audit-bundle" || "seed_key" in value);
  if (isAudit) refuseNewer(value as Record<string, unknown>, AUDIT_FORMAT, file);
  const inner = isRecord(value) && value.kind !== "receipt" ? value.receipt : value;
  if (!isRecord(value) || !isRecord(inner)) {
    throw new BenchwrightError("bad-receipt", `${file} is neither a receipt nor an audit bundle.`);
  }
  refuseNewer(inner, RECEIPT_FORMAT, file);
  const receipt = conform(receiptSchema, inner, file);
  return isAudit ? { receipt, audit: conform(auditSchema, value, file) } : { receipt };
}

/** The benchmark that the episodes ran on. An adapter's audit has none. */
export function bundleOf({ benchmark }: Audit): BenchmarkBundle | undefined {
  const files = Object.entries(benchmark?.files ?? {}).map(([path, text]) => [path, base64Decode(text)] as const);
  return benchmark && { ...benchmark, files: new Map(files) };
}
