import { basename } from "pathe";
import type { Diagnostic } from "../core/diagnostic.ts";
import { BenchwrightError } from "../core/error.ts";
import type { Benchmark } from "../env/benchmark.ts";
import { decodeText, type FileMap, type FileSource } from "../files/file-source.ts";
import { BddlDocument } from "../suites/libero/bddl/document.ts";
import { isBddl } from "../suites/libero/names.ts";
import type { LiberoTask } from "../suites/libero/task.ts";
import { withInstalledFiles } from "./sources.ts";
import { invalidBenchmark } from "./spec-benchmark.ts";

/** A LIBERO task that a user wrote. */
export interface BddlFile {
  /** As the user gave it. */
  path: string;
  bytes: Uint8Array;
  document: BddlDocument;
  /** The files of the bundle that it came in. */
  carried?: FileMap;
}

/** Nothing where there is no such file or, unless `isKnown`, where it is not BDDL. */
export async function readBddlFile(source: FileSource, path: string, isKnown = false): Promise<BddlFile | undefined> {
  const bytes = await withInstalledFiles(source).read(path);
  const text = bytes ? decodeText(bytes) : "";
  return bytes && (isKnown || isBddl(path, text)) ? { path, bytes, document: new BddlDocument(text) } : undefined;
}

async function benchmarkOf({ path, bytes, carried }: BddlFile, task: LiberoTask, name?: string): Promise<Benchmark> {
  const { ownBenchmark } = await import("../suites/libero/open.ts");
  return ownBenchmark(task, { entry: basename(path), bytes, name, carried });
}

/** Throws `invalid-benchmark`, with the diagnostics that `lint` gives, or `missing-pack`. */
export function openBddlFile(file: BddlFile, name?: string): Promise<Benchmark> {
  const { task, diagnostics } = file.document;
  if (!task) throw invalidBenchmark(file.path, diagnostics);
  return benchmarkOf(file, task, name);
}

/** Checks the text and, where the asset packs are there, makes one start as a run would. */
export async function inspectBddlFile(file: BddlFile): Promise<{ diagnostics: Diagnostic[]; benchmark?: Benchmark }> {
  const { document } = file;
  const { task, diagnostics } = document;
  if (!task) return { diagnostics };
  try {
    const benchmark = await benchmarkOf(file, task);
    const env = await benchmark.select({ max_steps: 1, settle_steps: 0 }).scenarios[0].createEnv();
    try {
      env.reset({ seed: 0 });
    } finally {
      env.close();
    }
    return { diagnostics, benchmark };
  } catch (error) {
    if (!(error instanceof BenchwrightError)) throw error;
    const { code, message, details } = error;
    const atom = task.init.findIndex((fact) => "place" in fact && fact.subject.name === details.thing);
    const path = atom < 0 ? [] : ["init_state", atom];
    // The file itself is sound as far as can be told.
    const severity = code === "missing-pack" ? "warning" : "error";
    return { diagnostics: [...diagnostics, { severity, code, message, path, ...document.rangeOf(path) }] };
  }
}
