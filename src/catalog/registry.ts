import { localFiles } from "#local-files";
import { BenchwrightError } from "../core/error.ts";
import type { Benchmark, BenchmarkSummary } from "../env/benchmark.ts";
import type { FileSource } from "../files/file-source.ts";
import { noSuchFile, readAuthoredFile } from "./authored-file.ts";
import { openBddlFile, readBddlFile } from "./bddl-file.ts";
import { builtInSummaries } from "./built-in.ts";
import { type ProtocolSource, protocolBenchmark } from "./protocol-benchmark.ts";
import { openBenchmarkFile } from "./spec-benchmark.ts";

const registered = new Map<string, Benchmark>();

function requireName(name: string): void {
  if (typeof name !== "string" || name.trim() === "")
    throw new BenchwrightError("bad-name", "A benchmark's name cannot be blank.");
}

/** Makes a benchmark that is written in TypeScript known to this thread. It replaces any of that name. */
export function registerBenchmark(name: string, benchmark: ProtocolSource): void {
  requireName(name);
  registered.set(name, protocolBenchmark(name, benchmark, { files: localFiles() }));
}

/**
 * Loads a spec, a suite or a BDDL task as it is now, under `name`, which replaces the file's own and any benchmark of that name.
 * Throws `invalid-benchmark` with the `diagnostics` of `lint`.
 */
export function registerBenchmarkFromFile(name: string, path: string): Promise<BenchmarkSummary> {
  return registerBenchmarkAmong(localFiles(), name, path);
}

export async function registerBenchmarkAmong(files: FileSource, name: string, path: string): Promise<BenchmarkSummary> {
  requireName(name);
  const bddl = await readBddlFile(files, path);
  const file = bddl ?? (await readAuthoredFile(files, path, name));
  if (!file) throw noSuchFile(path);
  const benchmark = await ("bytes" in file ? openBddlFile(file, name) : openBenchmarkFile(file));
  registered.set(name, benchmark);
  return benchmark.summary;
}

export function registeredBenchmark(name: string): Benchmark | undefined {
  return registered.get(name);
}

/** The bundled benchmarks, then those that were registered, each suite followed by its members. */
export function listBenchmarks(): BenchmarkSummary[] {
  const added = [...registered.values()].flatMap((benchmark) => [benchmark, ...(benchmark.members?.values() ?? [])]);
  return [...builtInSummaries().filter(({ name }) => !registered.has(name)), ...added.map(({ summary }) => summary)];
}
