import type { Finding, Report } from "../../core/diagnostic.ts";
import { checkFormat } from "../../core/format-version.ts";
import { isRecord, withoutSchemaKey } from "../../core/values.ts";
import { parseDocument } from "../../document/parse.ts";
import { decodeText, type FileSource, resolveFrom } from "../../files/file-source.ts";
import { Checker } from "../../manifest/checker.ts";
import { type BindContext, wrongType } from "../bind/context.ts";
import { bindFields } from "../bind/fields.ts";
import { bindValue } from "../bind/value.ts";
import { SUITE_FIELDS } from "../grammar.ts";
import type { WrittenSpec } from "../written-spec.ts";
import { type CheckedSpec, checkSpec } from "./check-spec.ts";
import { suiteManifest } from "./suite-manifest.ts";

export interface CheckedSuite extends Pick<CheckedSpec, "summary" | "manifest" | "revision"> {
  members: [key: string, spec: CheckedSpec][];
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
  check: Checker,
): Promise<CheckedSpec | undefined> {
  const path = ["benchmarks", key];
  const file = resolveFrom(suite.file, reference);
  const bytes = await suite.files.read(file);
  if (!bytes) return check.error("missing-file", path, `There is no file ${file}.`);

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
  const own = new Checker((finding) => {
    if (!isDefault(finding.path[0])) findings.push(finding);
    else check.add({ ...finding, path: ["defaults", ...finding.path], message: `For ${key}: ${finding.message}` });
  });
  const checked =
    isRecord(document.value) && !Object.hasOwn(written, "benchmarks")
      ? (await checkSpec(spec, own.add)).checked
      : own.error("not-a-spec", [], "A suite's member must be a benchmark spec.");
  for (const { severity, code, message, line, column, origin } of document.place(findings)) {
    check.add({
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
  const check = new Checker(onFinding);
  const report = check.add;
  if (!checkFormat(value.format, report)) return undefined;

  const context: BindContext = { report, bind: bindValue };
  // The defaults are checked with each member, whose parameters and scene they may use.
  const { format: _, defaults = null, ...rest } = value;
  const { bound } = bindFields(rest, SUITE_FIELDS, [], context);
  if (defaults !== null && !isRecord(defaults)) wrongType(context, ["defaults"], "a map", defaults);
  const entries = Object.entries(isRecord(value.benchmarks) ? value.benchmarks : {});
  if (isRecord(value.benchmarks) && (entries.length === 0 || entries.length > MOST_MEMBERS))
    return check.error("bad-length", ["benchmarks"], `A suite has 1 to ${MOST_MEMBERS} members.`, { at: "key" });

  const suite = { name, file: fileOf("benchmarks"), files, defaults: isRecord(defaults) ? defaults : {} };
  const members = new Map<string, CheckedSpec>();
  for (const [key, reference] of entries) {
    if (!/^[^/\\]+$/.test(key))
      check.error("bad-value", ["benchmarks", key], "A member's name cannot be empty or have a slash.", { at: "key" });
    const member = typeof reference === "string" ? await checkMember(suite, key, reference, check) : undefined;
    if (member) members.set(key, member);
  }
  if (check.errors > 0) return undefined;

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
  const revision = Math.max(...specs.map((spec) => spec.revision));
  return check.errors > 0 ? undefined : { summary, manifest, revision, members: [...members] };
}
