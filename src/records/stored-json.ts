import type { z } from "zod";
import { BenchwrightError, messageOf } from "../core/error.ts";
import { isNewerFormat } from "../core/format-version.ts";
import { isRecord } from "../core/values.ts";

type Kind = "result" | "recording" | "receipt";

export function unreadable(file: string, kind: Kind, cause: string): BenchwrightError {
  return new BenchwrightError(`bad-${kind}`, `${file} is not a readable ${kind}: ${cause}.`);
}

export function parseStored(text: string, file: string, kind: Kind): unknown {
  try {
    return JSON.parse(text);
  } catch (error) {
    throw unreadable(file, kind, `it is not JSON in UTF-8 (${messageOf(error)})`);
  }
}

/** A later format is refused as such, not as damage. */
export function conform<T>(schema: z.ZodType<T>, value: unknown, file: string, kind: Kind): T {
  if (isRecord(value) && isNewerFormat(value.format))
    throw new BenchwrightError(
      "newer-format",
      `${file} has format ${value.format}, of a later version. Update Benchwright.`,
    );
  const { data, error } = schema.safeParse(value);
  if (!error) return data;
  const [{ path, message }] = error.issues;
  throw unreadable(file, kind, `it is damaged at ${path.join(".") || "its top"}: ${message}`);
}
