import { normalize } from "pathe";
import { type AuthoredFile, readAuthoredFile } from "../../catalog/authored-file.ts";
import { inspectFile } from "../../catalog/lint.ts";
import { openBenchmark } from "../../catalog/open.ts";
import { type Diagnostic, hasErrors } from "../../core/diagnostic.ts";
import type { Benchmark } from "../../env/benchmark.ts";
import { type FileSource, layeredSource, memorySource, resolveFrom, textFiles } from "../../files/file-source.ts";
import type { Manifest } from "../../manifest/manifest.ts";
import { checkTask, type Task } from "../../manifest/task.ts";
import { checkManifest } from "../../manifest/validate.ts";
import type { PreviewedBenchmark } from "../preview/preview-store.ts";
import { languageOf } from "./languages.ts";
import { modelSpecText } from "./model-spec.ts";
import { restOfLine } from "./origin.ts";

/** What one check found. `benchmark`, `manifest` and `task` come only with a valid file. */
export interface Analysis {
  kind: string;
  diagnostics: Diagnostic[];
  /** Every path that the check asked for, whether or not it exists. */
  reads: string[];
  /** Whether this kind of file has something to show in the viewport. */
  runs: boolean;
  benchmark?: PreviewedBenchmark;
  manifest?: Manifest;
  task?: Task;
}

type Findings = Omit<Analysis, "reads">;

function toPreviewed(benchmark: Benchmark, file?: string): PreviewedBenchmark | undefined {
  const { bundle, digest, revision, summary, manifest } = benchmark;
  return bundle && { file, bundle, digest, revision, summary, manifest };
}

function ignore(): void {}

async function analyseDocument(source: FileSource, path: string): Promise<Findings> {
  const { kind, diagnostics, benchmark } = await inspectFile(source, path);
  const found = { kind, diagnostics, runs: !["manifest", "robot", "study"].includes(kind) };
  if (benchmark) return { ...found, benchmark: toPreviewed(benchmark, path) };
  if (hasErrors(diagnostics) || (kind !== "manifest" && kind !== "task")) return found;

  const { document, value, files } = (await readAuthoredFile(source, path)) as AuthoredFile;
  if (kind === "manifest") return { ...found, manifest: checkManifest(document.value, ignore) };
  const named = String(value.benchmark);
  const scored = await openBenchmark(named, files);
  const file = resolveFrom(path, named);
  return {
    ...found,
    task: checkTask(document.value, scored.manifest, ignore),
    benchmark: toPreviewed(scored, (await source.read(file)) && file),
  };
}

/** A model that no spec uses is checked and shown through a spec that exists only here. */
async function analyseModel(source: FileSource, path: string): Promise<Findings> {
  const spec = `${path}.yaml`;
  const withSpec = layeredSource(memorySource(textFiles({ [spec]: modelSpecText(path) })), source);
  const { diagnostics, benchmark } = await inspectFile(withSpec, spec, "spec");
  const onFirstLine = { line: 1, column: 1, endLine: 1, endColumn: 2 };
  return {
    kind: "model",
    runs: true,
    diagnostics: diagnostics
      .filter(({ severity, origin }) => severity === "error" || origin)
      .map((each) => ({ ...each, ...(each.origin?.file === path ? restOfLine(each.origin) : onFirstLine) })),
    benchmark: benchmark && toPreviewed(benchmark, path),
  };
}

export async function analyse(files: FileSource, path: string): Promise<Analysis> {
  const reads = new Set([path]);
  const source: FileSource = {
    read(wanted) {
      reads.add(normalize(wanted));
      return files.read(wanted);
    },
  };
  const found = await (languageOf(path).role === "model" ? analyseModel : analyseDocument)(source, path);
  return { ...found, reads: [...reads] };
}
