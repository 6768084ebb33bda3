import type { Finding, Report } from "../../core/diagnostic.ts";
import { checkFormat } from "../../core/format-version.ts";
import { isRecord, withoutSchemaKey } from "../../core/values.ts";
import { parseDocument } from "../../document/parse.ts";
import type { Benchmark } from "../../env/benchmark.ts";
import { decodeText, type FileSource, resolveFrom } from "../../files/file-source.ts";
import { Checker } from "../../manifest/checker.ts";
import type { EnvConfig } from "../../manifest/manifest.ts";
import { type BindContext, wrongType } from "../bind/context.ts";
import { bindFields } from "../bind/fields.ts";
import { bindValue } from "../bind/value.ts";
import { SUITE_FIELDS } from "../grammar.ts";
import type { WrittenSpec } from "../written-spec.ts";
import { type CheckedSpec, checkSpec } from "./check-spec.ts";
import { findingOf } from "./check-worlds.ts";
import { suiteManifest } from "./suite-manifest.ts";
import { checkFixed, referenceOf, withoutFixed } from "./suite-member.ts";

export interface CheckedSuite extends Pick<CheckedSpec, "summary" | "manifest" | "revision"> {
  members: [key: string, member: CheckedMember][];
}

export interface CheckedMember {
  /** A benchmark is a task of another project's suite. Unlike a spec, it is not plain data. */
  content: CheckedSpec | Benchmark;
  /** The env_config that the suite gives it. */
  fixed: EnvConfig;
}

/** Gives a bundled spec's path, or the opened task of another project's suite. Throws for any other name. */
export type FindBuiltIn = (name: string) => Promise<string | Benchmark>;

const MOST_MEMBERS = 500;

interface Suite {
  name: string;
  file: string;
  files: FileSource;
  defaults: Record<string, unknown>;
  findBuiltIn: FindBuiltIn;
}

/** A member's faults stand on its entry, with their place in its file; those of a default stand on the default. */
async function checkMemberFile(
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

/** A file goes before a name. The suite's defaults are for its own files: a built-in benchmark stays what it is. */
async function checkMember(
  suite: Suite,
  key: string,
  entry: unknown,
  check: Checker,
): Promise<CheckedMember | undefined> {
  const path = ["benchmarks", key];
  const reference = referenceOf(entry);
  if (typeof reference !== "string") return undefined;
  const isFile = /\.[a-z]+$/i.test(reference) || (await suite.files.read(resolveFrom(suite.file, reference)));
  const found = isFile
    ? reference
    : await suite
        .findBuiltIn(reference)
        .catch((error) => check.add(findingOf(error, isRecord(entry) ? [...path, "benchmark"] : path)));
  const content =
    typeof found === "string"
      ? await checkMemberFile(isFile ? suite : { ...suite, defaults: {} }, key, found, check)
      : found;
  if (!content) return undefined;
  const fixed = (isRecord(entry) ? entry.env_config : undefined) ?? {};
  const envConfig = checkFixed(content.manifest, fixed, [...path, "env_config"], check);
  try {
    if (envConfig && "select" in content && content.select(envConfig).isSuite)
      return check.error(
        "not-a-spec",
        path,
        `A member is one task, and ${reference} is a suite. Name one of its tasks.`,
      );
  } catch (error) {
    check.add(findingOf(error, path));
  }
  return { content, fixed: fixed as EnvConfig };
}

/** `name` stands where the file gives none. Gives nothing on an error. */
export async function checkSuite(
  { name, value, fileOf, files }: WrittenSpec,
  onFinding: Report,
  findBuiltIn: FindBuiltIn,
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

  const suite = { name, file: fileOf("benchmarks"), files, defaults: isRecord(defaults) ? defaults : {}, findBuiltIn };
  const members = new Map<string, CheckedMember>();
  for (const [key, entry] of entries) {
    if (!/^[^/\\]+$/.test(key))
      check.error("bad-value", ["benchmarks", key], "A member's name cannot be empty or have a slash.", { at: "key" });
    const member = await checkMember(suite, key, entry, check);
    if (member) members.set(key, member);
  }
  if (check.errors > 0) return undefined;

  const all = [...members.values()];
  const manifest = suiteManifest(
    name,
    all.map(({ content, fixed }) => withoutFixed(content.manifest, fixed)),
    report,
  );
  const robot = manifest.env_config_schema.robot;
  const summary = {
    name,
    instruction: String(bound.instruction),
    supported_robots: Array.isArray(robot?.values) ? robot.values.map(String) : [],
    default_robot: robot ? String(robot.default) : null,
    max_steps: Math.max(...all.map(({ content }) => content.summary.max_steps)),
  };
  const revision = Math.max(...all.map(({ content }) => content.revision));
  return check.errors > 0 ? undefined : { summary, manifest, revision, members: [...members] };
}
