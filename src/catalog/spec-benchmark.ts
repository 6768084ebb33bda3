import { type Diagnostic, type Finding, hasErrors } from "../core/diagnostic.ts";
import { BenchwrightError } from "../core/error.ts";
import { formatDiagnostic } from "../core/format-diagnostic.ts";
import { isNewerFormat } from "../core/format-version.ts";
import type { Benchmark } from "../env/benchmark.ts";
import { bundledFiles } from "../files/bundled.ts";
import { type FileMap, memorySource } from "../files/file-source.ts";
import { checkSpec } from "../spec/validate/check-spec.ts";
import { checkSuite } from "../spec/validate/check-suite.ts";
import { type AuthoredFile, placeFindings } from "./authored-file.ts";
import { adapterOf, BUNDLED_SPECS, builtInSummaries, unknownBenchmark } from "./built-in.ts";
import { checkedBenchmark } from "./checked-benchmark.ts";
import { detectKind } from "./kind.ts";
import { withInstalledFiles } from "./sources.ts";

/** Never a registered benchmark, which a worker or an evaluator would not know. */
async function findBuiltIn(name: string, carried: FileMap = new Map()): Promise<string | Benchmark> {
  const found =
    BUNDLED_SPECS.get(name) ?? adapterOf(name)?.open(name, withInstalledFiles(memorySource(carried)), carried);
  if (!found) throw unknownBenchmark(name, builtInSummaries());
  return found;
}

/** Checks a spec or a suite, and gives its benchmark unless it has an error. `carried` are the files of its bundle. */
export async function checkBenchmarkFile(
  file: AuthoredFile,
  kind: "spec" | "suite",
  findings: Finding[],
  carried?: FileMap,
): Promise<Benchmark | undefined> {
  const report = (finding: Finding): void => void findings.push(finding);
  const checked =
    kind === "suite"
      ? await checkSuite(file, report, (name) => findBuiltIn(name, carried))
      : (await checkSpec(file, report)).checked;
  if (!checked || hasErrors(file.document.diagnostics)) return undefined;
  const specs = "members" in checked ? checked.members.map(([, member]) => member.content) : [checked];
  // A bundle must hold each robot that a task could choose, and its digest must cover them.
  if (specs.some((spec) => "takesAnyRobot" in spec && spec.takesAnyRobot))
    for (const path of bundledFiles.keys()) if (path.startsWith("@benchwright/robots/")) await file.files.read(path);
  return checkedBenchmark({ entry: file.entry, content: checked }, new Map(file.read));
}

/** Throws `invalid-benchmark`, with the diagnostics that `lint` gives. */
export async function openBenchmarkFile(file: AuthoredFile, carried?: FileMap): Promise<Benchmark> {
  // The keys of a later format may be those of no kind that is known here.
  const kind = isNewerFormat(file.value.format) ? "spec" : detectKind(file.value);
  const isReadable = !hasErrors(file.document.diagnostics);
  if (kind !== "spec" && kind !== "suite" && isReadable) {
    const what = Object.keys(file.value).length === 0 ? "has no keys" : `reads as a ${kind} file`;
    throw new BenchwrightError("not-a-benchmark", `${file.path} ${what}. A benchmark spec or a suite is needed.`);
  }
  const findings: Finding[] = [];
  const benchmark =
    kind === "spec" || kind === "suite" ? await checkBenchmarkFile(file, kind, findings, carried) : undefined;
  if (benchmark) return benchmark;
  throw invalidBenchmark(file.path, placeFindings(file, findings));
}

export function invalidBenchmark(path: string, diagnostics: readonly Diagnostic[]): BenchwrightError {
  const errors = diagnostics.filter(({ severity }) => severity === "error").slice(0, 20);
  const message = [`${path} is not valid:`, ...errors.map((error) => formatDiagnostic(path, error))].join("\n");
  return new BenchwrightError("invalid-benchmark", message, { file: path, diagnostics });
}
