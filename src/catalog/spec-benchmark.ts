import type { Benchmark } from "../benchmark/benchmark.ts";
import { type Diagnostic, type Finding, hasErrors } from "../document/diagnostic.ts";
import { BenchwrightError } from "../document/error.ts";
import { formatDiagnostic } from "../document/format-diagnostic.ts";
import { isNewerFormat } from "../document/format-version.ts";
import { bundledFiles } from "../files/bundled.ts";
import type { EnvConfig } from "../manifest/manifest.ts";
import { type CheckedSpec, checkSpec } from "../spec/check-spec.ts";
import { type CheckedSuite, checkSuite } from "../spec/check-suite.ts";
import { specScenario } from "../spec/spec-scenario.ts";
import { type AuthoredFile, placeFindings } from "./authored-file.ts";
import { requireRobot, resolveConfig } from "./env-config.ts";
import { detectKind } from "./kind.ts";
import { specDigest } from "./spec-digest.ts";

function fromFile(
  file: AuthoredFile,
  member: string | undefined,
  rest: Omit<Benchmark, "digest" | "bundle">,
): Benchmark {
  const files = new Map(file.read);
  let digest: string | undefined;
  return {
    ...rest,
    select(envConfig) {
      requireRobot(rest, envConfig.robot);
      return rest.select(envConfig);
    },
    bundle: { provider: "spec", entry: member === undefined ? file.entry : `${file.entry}/${member}`, files },
    get digest() {
      digest ??= specDigest(file.entry, files, member);
      return digest;
    },
  };
}

function specBenchmark(file: AuthoredFile, spec: CheckedSpec, member?: string): Benchmark {
  const { summary, manifest } = spec;
  return fromFile(file, member, {
    summary,
    manifest,
    select: (envConfig) => ({ isSuite: false, scenarios: [specScenario(spec, envConfig)] }),
  });
}

function suiteBenchmark(file: AuthoredFile, { summary, manifest, members: specs }: CheckedSuite): Benchmark {
  const members = new Map([...specs].map(([key, spec]) => [key, specBenchmark(file, spec, key)]));
  function configOf(member: Benchmark, envConfig: EnvConfig): EnvConfig {
    const own = Object.entries(envConfig).filter(([key]) => Object.hasOwn(member.manifest.env_config_schema, key));
    // A suite that is left with no field accepts any key, and must not then run as if that key had been applied.
    const withheld = own.find(([key]) => !Object.hasOwn(manifest.env_config_schema, key));
    if (withheld) {
      const message = `The members of ${summary.name} declare "${withheld[0]}" differently, so it can be set only on one of them.`;
      throw new BenchwrightError("bad-env-config", message);
    }
    return resolveConfig(member, { envConfig: Object.fromEntries(own) });
  }
  return fromFile(file, undefined, {
    summary,
    manifest,
    members,
    select: (envConfig) => ({
      isSuite: true,
      scenarios: [...members.values()].flatMap((member) => member.select(configOf(member, envConfig)).scenarios),
    }),
  });
}

/** A bundle must hold each robot that a task could choose, and its digest must cover them. */
async function readBundledRobots(file: AuthoredFile): Promise<void> {
  for (const path of bundledFiles.keys()) if (path.startsWith("@benchwright/robots/")) await file.files.read(path);
}

/** Checks a spec or a suite, and gives its benchmark unless it has an error. */
export async function checkBenchmarkFile(
  file: AuthoredFile,
  kind: "spec" | "suite",
  findings: Finding[],
): Promise<Benchmark | undefined> {
  const report = (finding: Finding): void => void findings.push(finding);
  const checked = kind === "suite" ? await checkSuite(file, report) : (await checkSpec(file, report)).checked;
  if (!checked || hasErrors(file.document.diagnostics)) return undefined;
  const specs = "members" in checked ? [...checked.members.values()] : [checked];
  if (specs.some((spec) => spec.takesAnyRobot)) await readBundledRobots(file);
  return "members" in checked ? suiteBenchmark(file, checked) : specBenchmark(file, checked);
}

/** Throws `invalid-benchmark`, with the diagnostics that `lint` gives. */
export async function openBenchmarkFile(file: AuthoredFile): Promise<Benchmark> {
  // The keys of a later format may be those of no kind that is known here.
  const kind = isNewerFormat(file.value.format) ? "spec" : detectKind(file.value);
  const isReadable = !hasErrors(file.document.diagnostics);
  if (kind !== "spec" && kind !== "suite" && isReadable) {
    const what = Object.keys(file.value).length === 0 ? "has no keys" : `reads as a ${kind} file`;
    throw new BenchwrightError("not-a-benchmark", `${file.path} ${what}. A benchmark spec or a suite is needed.`);
  }
  const findings: Finding[] = [];
  const benchmark = kind === "spec" || kind === "suite" ? await checkBenchmarkFile(file, kind, findings) : undefined;
  if (benchmark) return benchmark;
  throw invalidBenchmark(file.path, placeFindings(file, findings));
}

export function invalidBenchmark(path: string, diagnostics: readonly Diagnostic[]): BenchwrightError {
  const errors = diagnostics.filter(({ severity }) => severity === "error").slice(0, 20);
  const message = [`${path} is not valid:`, ...errors.map((error) => formatDiagnostic(path, error))].join("\n");
  return new BenchwrightError("invalid-benchmark", message, { file: path, diagnostics });
}
