import { BenchwrightError } from "../core/error.ts";
import { unknownWord } from "../core/suggest.ts";
import type { Benchmark, BenchmarkBundle } from "../env/benchmark.ts";
import { type FileMap, type FileSource, memorySource } from "../files/file-source.ts";
import { ADAPTER } from "./adapter-reference.ts";
import { noSuchFile, readAuthoredFile } from "./authored-file.ts";
import { openBddlFile, readBddlFile } from "./bddl-file.ts";
import { ADAPTERS, adapterOf, BUNDLED_SPECS, unknownBenchmark } from "./built-in.ts";
import { listBenchmarks, registeredBenchmark } from "./registry.ts";
import { withInstalledFiles } from "./sources.ts";
import { openBenchmarkFile } from "./spec-benchmark.ts";

const NO_FILES = memorySource(new Map());
/** What `kitchen/mug` tries after `kitchen`, to find the suite's file. */
const SUITE_ENDINGS = ["", ".suite.yaml", ".yaml", ".yml", ".json", "/suite.yaml"];

async function openFile(path: string, files: FileSource, carried?: FileMap): Promise<Benchmark | undefined> {
  const bddl = await readBddlFile(files, path);
  if (bddl) return openBddlFile({ ...bddl, carried });
  const file = await readAuthoredFile(files, path);
  return file && openBenchmarkFile(file, carried);
}

/** `address` is a suite, a slash and one of its members. */
async function openMember(
  address: string,
  openSuite: (suite: string) => Promise<Benchmark | undefined>,
): Promise<Benchmark | undefined> {
  const [, suite, key] = /^(.+)\/([^/]+)$/.exec(address) ?? [];
  const members = suite === undefined ? undefined : (await openSuite(suite))?.members;
  if (!members || members.has(key)) return members?.get(key);
  throw new BenchwrightError(
    "unknown-benchmark",
    `${suite}: ${unknownWord("member", key, [...members.keys()]).message}`,
  );
}

async function openSuite(suite: string, files: FileSource): Promise<Benchmark | undefined> {
  let found = registeredBenchmark(suite);
  for (const ending of SUITE_ENDINGS) found ??= await openFile(suite + ending, files);
  return found;
}

async function openByName(name: string, files: FileSource): Promise<Benchmark | undefined> {
  const bundled = BUNDLED_SPECS.get(name);
  return (
    registeredBenchmark(name) ??
    (bundled ? openFile(bundled, NO_FILES) : adapterOf(name)?.open(name, withInstalledFiles(files)))
  );
}

/** Loads a registered benchmark, a spec, suite or BDDL file among `files`, or `suite/member`. */
export async function openBenchmark(nameOrPath: string, files: FileSource): Promise<Benchmark> {
  const isFileName = /\.[a-z]+$/i.test(nameOrPath);
  const benchmark =
    (await openByName(nameOrPath, files)) ??
    (await openFile(nameOrPath, files)) ??
    (isFileName ? undefined : await openMember(nameOrPath, (suite) => openSuite(suite, files)));
  if (benchmark) return benchmark;
  if (isFileName) throw noSuchFile(nameOrPath);
  throw unknownBenchmark(nameOrPath, listBenchmarks());
}

/** Reads the bundle and what is installed, never the disk. */
export async function openBundle({ provider, entry, files }: BenchmarkBundle): Promise<Benchmark> {
  const source = memorySource(files);
  if (provider === ADAPTER) {
    const message = `${entry} is an adapter, whose simulator a recording does not hold. It serves for "compare", and for "replay --adapter".`;
    throw new BenchwrightError("wrong-kind", message);
  }
  if (provider !== "spec") {
    const adapter = ADAPTERS.find(({ name }) => name === provider);
    if (!adapter) throw new BenchwrightError("unknown-benchmark", `This release has no adapter called "${provider}".`);
    return adapter.open(entry, withInstalledFiles(source), files);
  }
  const benchmark =
    (await openFile(entry, source, files)) ?? (await openMember(entry, (suite) => openFile(suite, source, files)));
  if (!benchmark) throw noSuchFile(entry);
  return benchmark;
}
