import type { BenchmarkSummary } from "../benchmark/benchmark.ts";
import type { Finding, Report } from "../document/diagnostic.ts";
import { checkFormat } from "../document/format-version.ts";
import { parseDocument } from "../document/parse.ts";
import { isRecord, withoutSchemaKey } from "../document/values.ts";
import { decodeText, type FileSource, resolveFrom } from "../files/file-source.ts";
import type { Manifest } from "../manifest/manifest.ts";
import { type BindContext, refuse, wrongType } from "./bind/context.ts";
import { bindFields } from "./bind/fields.ts";
import { bindValue } from "./bind/value.ts";
import { type CheckedSpec, checkSpec } from "./check-spec.ts";
import { SUITE_FIELDS } from "./grammar.ts";
import { suiteManifest } from "./suite-manifest.ts";
import type { WrittenSpec } from "./written-spec.ts";

export interface CheckedSuite {
  summary: BenchmarkSummary;
  manifest: Manifest;
  members: ReadonlyMap<string, CheckedSpec>;
}

const MOST_MEMBERS = 500;

interface Suite {
  name: string;
  file: string;
  files: FileSource;
  defaults: Record<string, unknown>;
}

/** A member's faults stand on its entry, with their place in its file; those of a default stand on the default. */
async function checkMember(
  suite: Suite,
  key: string,
  reference: string,
  report: Report,
): Promise<CheckedSpec | undefined> {
  const path = ["benchmarks", key];
  const file = resolveFrom(suite.file, reference);
  const bytes = await suite.files.read(file);
  if (!bytes)
    return void report({ severity: "error", code: "missing-file", path, message: `There is no file ${file}.` });

  const document = parseDocument(decodeText(bytes), file);
  const written = isRecord(document.value) ? withoutSchemaKey(document.value) : {};
  const isDefault = (key: unknown): boolean =>
    !Object.hasOwn(written, String(key)) && Object.hasOwn(suite.defaults, String(key));
  const findings: Finding[] = [];
  const spec: WrittenSpec = {
    name: `${suite.name}/${key}`,
    value: { ...suite.defaults, ...written },
    fileOf: (key) => (isDefault(key) ? suite.file : file),
    files: suite.files,
  };
  if (!isRecord(document.value) || Object.hasOwn(written, "benchmarks")) {
    findings.push({
      severity: "error",
      code: "not-a-spec",
      path: [],
      message: "A suite's member must be a benchmark spec.",
    });
  }
  const { checked } =
    findings.length > 0
      ? { checked: undefined }
      : await checkSpec(spec, (finding) => {
          if (!isDefault(finding.path[0])) findings.push(finding);
          else report({ ...finding, path: ["defaults", ...finding.path], message: `For ${key}: ${finding.message}` });
        });
  for (const { severity, code, message, line, column, origin } of document.place(findings)) {
    report({
      severity,
      code,
      path,
      message: `${file}:${line}:${column}: ${message}`,
      origin: origin ?? { file, line, column },
    });
  }
  return checked;
}

/** `name` stands where the file gives none. Gives nothing on an error. */
export async function checkSuite(
  { name, value, fileOf, files }: WrittenSpec,
  onFinding: Report,
): Promise<CheckedSuite | undefined> {
  let hasErrors = false;
  const report: Report = (finding) => {
    hasErrors ||= finding.severity === "error";
    onFinding(finding);
  };
  if (!checkFormat(value.format, report)) return undefined;

  const context: BindContext = { report, bind: bindValue };
  // The defaults are checked with each member, whose parameters and scene they may use.
  const { format: _, defaults = null, ...rest } = value;
  const { bound } = bindFields(rest, SUITE_FIELDS, [], context);
  if (defaults !== null && !isRecord(defaults)) wrongType(context, ["defaults"], "a map", defaults);
  const entries = Object.entries(isRecord(value.benchmarks) ? value.benchmarks : {});
  if (isRecord(value.benchmarks) && (entries.length === 0 || entries.length > MOST_MEMBERS)) {
    refuse(context, ["benchmarks"], {
      code: "bad-length",
      at: "key",
      message: `A suite has 1 to ${MOST_MEMBERS} members.`,
    });
    return undefined;
  }

  const suite = { name, file: fileOf("benchmarks"), files, defaults: isRecord(defaults) ? defaults : {} };
  const members = new Map<string, CheckedSpec>();
  for (const [key, reference] of entries) {
    if (!/^[^/\\]+$/.test(key))
      refuse(context, ["benchmarks", key], {
        code: "bad-value",
        at: "key",
        message: "A member's name cannot be empty or have a slash.",
      });
    const member = typeof reference === "string" ? await checkMember(suite, key, reference, report) : undefined;
    if (member) members.set(key, member);
  }
  if (hasErrors) return undefined;

  const specs = [...members.values()];
  const manifest = suiteManifest(
    name,
    specs.map((spec) => spec.manifest),
    report,
  );
  const robot = manifest.env_config_schema.robot;
  const summary = {
    name,
    instruction: String(bound.instruction),
    supported_robots: Array.isArray(robot?.values) ? robot.values.map(String) : [],
    default_robot: robot ? String(robot.default) : null,
    max_steps: Math.max(...specs.map((spec) => spec.summary.max_steps)),
  };
  return hasErrors ? undefined : { summary, manifest, members };
}
