import { z } from "zod";
import { type Finding, hasErrors } from "../core/diagnostic.ts";
import { BenchwrightError } from "../core/error.ts";
import { formatDiagnostic } from "../core/format-diagnostic.ts";
import { checkFormat } from "../core/format-version.ts";
import { unknownWord } from "../core/suggest.ts";
import { isRecord, withoutSchemaKey } from "../core/values.ts";
import { parseDocument } from "../document/parse.ts";
import { decodeText } from "../files/file-source.ts";

export const termNames = z.union(
  [z.string().transform((name) => [name]), z.array(z.string()).min(1)],
  "Expected the name of an observation term, or a list of them",
);

/** For a Python class, whose constructor alone knows what it takes. */
export const keywordsSchema = z.looseObject({});

function findingsOf(issue: z.core.$ZodIssue, topKeys: readonly string[]): Finding[] {
  const path = issue.path.map((key) => (typeof key === "number" ? key : String(key)));
  const base = { severity: "error", code: "bad-policy-config" } as const;
  if (issue.code !== "unrecognized_keys")
    return [{ ...base, path, message: [...path, ` ${issue.message}.`].join(":").trim() }];
  return issue.keys.map((key) => ({
    ...base,
    path: [...path, key],
    at: "key",
    ...(path.length === 0 ? unknownWord("key", key, topKeys) : { message: `Unknown key "${key}".` }),
  }));
}

/** A policy's settings from a YAML or JSON file, with every fault placed. */
export function parseSettings<Schema extends z.ZodObject>(
  schema: Schema,
  path: string,
  bytes: Uint8Array,
): z.output<Schema> {
  const document = parseDocument(decodeText(bytes), path);
  const value = document.value ?? {};
  const { format, ...fields } = isRecord(value) ? withoutSchemaKey(value) : {};
  const { data, error } = schema.safeParse(isRecord(value) ? fields : value);
  const findings: Finding[] = [];
  if (checkFormat(format, (finding) => findings.push(finding)) && error)
    findings.push(...error.issues.flatMap((issue) => findingsOf(issue, Object.keys(schema.shape))));
  const diagnostics = document.place(findings);
  if (data && !hasErrors(diagnostics)) return data;
  const message = diagnostics.map((diagnostic) => formatDiagnostic(path, diagnostic)).join("\n");
  throw new BenchwrightError("bad-policy-config", message, { diagnostics });
}
