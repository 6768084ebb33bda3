import type { Diagnostic, Finding, Path, Report } from "../core/diagnostic.ts";
import { checkFormat } from "../core/format-version.ts";
import { closest } from "../core/suggest.ts";
import { isRecord, quote, withoutSchemaKey } from "../core/values.ts";
import { parseDocument } from "../document/parse.ts";
import { Checker } from "./checker.ts";
import { isFiniteNumber } from "./field-values.ts";
import { checkSchema } from "./fields.ts";
import { MANIFEST_KEYS } from "./keys.ts";
import type { FieldSpec, Manifest } from "./manifest.ts";
import { checkMetrics } from "./metrics.ts";

const SECTIONS = ["env_config_schema", "metric_name", "metric_direction", "metric_menu", "safety_metrics"];
const METADATA = ["name", "version", "simulator", "license", "citation"] as const;

function resemblesField(value: unknown): boolean {
  return (
    isRecord(value) && (typeof value.desc === "string" || typeof value.type === "string" || Array.isArray(value.values))
  );
}

/** Whether a manifest has sections. Otherwise it is a bare `env_config_schema`, whose fields may have any name. */
export function isWrapped(manifest: Record<string, unknown>): boolean {
  return Object.keys(manifest).some(
    (key) =>
      !resemblesField(manifest[key]) && (SECTIONS.includes(key) || closest(key, ["env_config_schema"]) !== undefined),
  );
}

/** Checks an `env_config_schema` at `path`, and gives the fields that are valid. */
export function checkFields(schema: unknown, path: Path, report: Report): Record<string, FieldSpec> {
  return checkSchema(new Checker(report), schema, path);
}

function checkWrapped(check: Checker, raw: Record<string, unknown>): Manifest {
  // A field beside the sections would be ignored, and the task would be run without it.
  check.checkKeys(raw, Object.keys(MANIFEST_KEYS), [], (value) => !resemblesField(value));
  const metadata = METADATA.filter((key) => {
    if (raw[key] === undefined) return false;
    if (typeof raw[key] === "string" || (key === "version" && isFiniteNumber(raw[key]))) return true;
    const message = `${key} must be text, not ${quote(raw[key])}.`;
    return resemblesField(raw[key])
      ? check.error("bad-metadata", [key], `${message} Fields go under env_config_schema.`)
      : check.warn("bad-metadata", [key], message);
  });
  const { env_config_schema: schema = {} } = raw;
  return {
    ...Object.fromEntries(metadata.map((key) => [key, raw[key]])),
    env_config_schema: checkSchema(check, schema, ["env_config_schema"]),
    ...checkMetrics(check, raw),
  };
}

/** Gives a bare or wrapped manifest in its full form, or nothing if it has an error. */
export function checkManifest(value: unknown, report: Report): Manifest | undefined {
  const check = new Checker(report);
  if (!check.isMap(value, [], "A manifest")) return undefined;
  let raw = withoutSchemaKey(value);
  const wrapped = isWrapped(raw);
  if (raw.format !== undefined && (wrapped || !isRecord(raw.format))) {
    const { format, ...rest } = raw;
    if (!checkFormat(format, check.add)) return undefined;
    raw = rest;
  }
  const manifest = wrapped ? checkWrapped(check, raw) : { env_config_schema: checkSchema(check, raw, []) };
  return check.errors === 0 ? manifest : undefined;
}

/** A manifest given as a value or as text, with what is wrong in it. */
export function readManifest(source: unknown, file = ""): { manifest?: Manifest; diagnostics: Finding[] } {
  const findings: Finding[] = [];
  const document = typeof source === "string" ? parseDocument(source, file) : undefined;
  const manifest = checkManifest(document ? document.value : source, (finding) => findings.push(finding));
  return { manifest, diagnostics: document?.place(findings) ?? findings };
}

/**
 * Every error and warning of a manifest, bare or wrapped. It is valid if none has the severity `error`.
 * Given YAML or JSON text, and optionally its file's name, the diagnostics are those of `lint`, with positions.
 */
export function validateManifest(text: string, file?: string): Diagnostic[];
export function validateManifest(manifest: unknown): Finding[];
export function validateManifest(source: unknown, file?: string): Finding[] {
  return readManifest(source, typeof file === "string" ? file : "").diagnostics;
}
