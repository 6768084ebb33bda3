import { type Diagnostic, type Finding, hasErrors, type Path, type Report } from "../core/diagnostic.ts";
import { isRecord, quote } from "../core/values.ts";
import type { Benchmark } from "../env/benchmark.ts";
import type { FileSource } from "../files/file-source.ts";
import { checkTask } from "../manifest/task.ts";
import { checkManifest } from "../manifest/validate.ts";
import type { LoadOptions } from "../physics/load-physics.ts";
import { lintRobotFile, loadRobotModel } from "../robots/description/read-robot.ts";
import { whyUnmeasured } from "../scoring/no-success.ts";
import { findingOf } from "../spec/validate/check-worlds.ts";
import { type AuthoredFile, noSuchFile, placeFindings, readAuthoredFile } from "./authored-file.ts";
import { inspectBddlFile, readBddlFile } from "./bddl-file.ts";
import { idleKeys, resolveConfig } from "./env-config.ts";
import { detectKind, type FileKind } from "./kind.ts";
import { openBenchmark } from "./open.ts";
import { checkBenchmarkFile } from "./spec-benchmark.ts";
import { checkStudyFile } from "./study-file.ts";

export interface LintResult {
  file: string;
  kind: FileKind;
  diagnostics: Diagnostic[];
}

async function lintTask({ document, value, files }: AuthoredFile, report: Report): Promise<void> {
  let benchmark: Benchmark | undefined;
  try {
    if (typeof value.benchmark === "string" && value.benchmark.trim() !== "")
      benchmark = await openBenchmark(value.benchmark, files);
  } catch (error) {
    report(findingOf(error, ["benchmark"]));
  }
  const task = checkTask(document.value, benchmark?.manifest, report);
  if (!task || benchmark?.bundle?.provider !== "spec") return;
  for (const [key, message] of idleKeys(benchmark, task.env_config))
    report({ severity: "warning", code: "no-effect", path: ["env_config", key], at: "key", message });
  try {
    const { scenarios } = benchmark.select(task.env_config);
    const message = task.target !== undefined && whyUnmeasured(task.env_config.metric, scenarios);
    if (message) report({ severity: "error", code: "unreachable-target", path: ["target"], message });
    // Values that are each legal may still not go together, as two corners of a region.
    for (const scenario of scenarios) (await scenario.createEnv()).close();
  } catch (error) {
    report({ ...findingOf(error, []), path: ["env_config"], at: "key" });
  }
}

/** The checks compile no textures and no meshes that are only seen, so a fault in one would show first in a viewer. */
async function lintVisuals(path: Path, load: () => Promise<{ close(): void }>, report: Report): Promise<void> {
  try {
    (await load()).close();
  } catch (error) {
    const { message, ...finding } = findingOf(error, path);
    const outcome = "Runs that draw nothing work, but the viewport and MuJoCo itself refuse the file.";
    report({ ...finding, severity: "warning", code: "mujoco-refuses", message: `${message} ${outcome}` });
  }
}

/** Every diagnostic of a file, with its benchmark where it is a valid spec, suite or BDDL task. Throws only if it cannot be read. */
export async function inspectFile(
  source: FileSource,
  path: string,
  givenKind?: FileKind,
  { visuals = false }: LoadOptions = {},
): Promise<LintResult & { benchmark?: Benchmark }> {
  const bddl = (givenKind ?? "bddl") === "bddl" && (await readBddlFile(source, path, givenKind === "bddl"));
  if (bddl) return { file: path, kind: "bddl", ...(await inspectBddlFile(bddl)) };
  const file = await readAuthoredFile(source, path);
  if (!file || givenKind === "bddl") throw noSuchFile(path);
  const { value } = file.document;
  const kind = givenKind ?? detectKind(value);
  const findings: Finding[] = [];
  const report: Report = (finding) => findings.push(finding);
  let benchmark: Benchmark | undefined;

  if (kind === "manifest") checkManifest(value, report);
  else if (kind === "task") await lintTask(file, report);
  else if (kind === "study") await checkStudyFile(file, report);
  else if (kind === "robot") await lintRobotFile(file.files, file.entry, value, report);
  else if (isRecord(value)) benchmark = await checkBenchmarkFile(file, kind, findings);
  else
    report({
      severity: "error",
      code: "not-an-object",
      path: [],
      message: `A ${kind} must be a map, not ${quote(value)}.`,
    });

  if (visuals && kind === "robot" && !hasErrors(findings))
    await lintVisuals(
      ["model"],
      () => loadRobotModel(file.files, file.entry, `${file.value.model}`, {}, { visuals }),
      report,
    );
  const hasDefaults = Object.values(benchmark?.manifest.env_config_schema ?? {}).every((field) => "default" in field);
  if (visuals && benchmark && hasDefaults)
    for (const scenario of benchmark.select(resolveConfig(benchmark, {})).scenarios)
      await lintVisuals(kind === "spec" ? ["scene"] : [], () => scenario.createEnv({ visuals }), report);
  return { file: path, kind, diagnostics: placeFindings(file, findings), benchmark };
}

/** The one validator: the editor, `lint` and the evaluator all come through here. */
export async function lintFile(source: FileSource, path: string, kind?: FileKind): Promise<LintResult> {
  const { benchmark: _, ...result } = await inspectFile(source, path, kind, { visuals: true });
  return result;
}
