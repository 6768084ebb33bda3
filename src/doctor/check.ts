import { dirname, join } from "pathe";
import { BUNDLED_SPECS } from "../catalog/built-in.ts";
import { withDataset } from "../catalog/dataset-config.ts";
import { type Choices, resolveConfig } from "../catalog/env-config.ts";
import { lintFile } from "../catalog/lint.ts";
import { openBenchmark } from "../catalog/open.ts";
import { withChosenRobot } from "../catalog/with-robot.ts";
import { BenchwrightError } from "../core/error.ts";
import type { Benchmark } from "../env/benchmark.ts";
import type { FileSource } from "../files/file-source.ts";
import { type ExamOptions, examine, type Tally } from "./examine.ts";
import { type CheckedFile, entryFileOf, placeExams } from "./place.ts";

export interface CheckResult {
  files: CheckedFile[];
  /** The episodes that the findings rest on. */
  trials: (Tally & { benchmark: string })[];
}

/** The spec or suite file that `address` opened, where it can be read from `files` or is bundled. */
async function fileOf(address: string, { bundle }: Benchmark, files: FileSource): Promise<string | undefined> {
  if (bundle?.provider !== "spec") return undefined;
  const bundled = BUNDLED_SPECS.get(address);
  if (bundled) return bundled;
  const entry = entryFileOf(bundle);
  // In `kitchen/mug`, the suite is a file called after `kitchen`, or one in that folder.
  const suite = dirname(address);
  const candidates = entry === bundle.entry ? [address] : [join(dirname(suite), entry), join(suite, entry)];
  for (const candidate of candidates) if (await files.read(candidate)) return candidate;
  return undefined;
}

/** The doctor's own findings. `path` is where the user has the benchmark's spec or suite file. */
export async function checkOpened(
  benchmark: Benchmark,
  path: string | undefined,
  options: ExamOptions & Choices,
): Promise<CheckResult> {
  const exams = await examine(benchmark, resolveConfig(benchmark, await withDataset(benchmark, options)), options);
  return {
    files: placeExams(benchmark, exams, path),
    trials: exams.flatMap(({ scenario, tallies }) => tallies.map((tally) => ({ benchmark: scenario, ...tally }))),
  };
}

/** `lint`'s diagnostics and the doctor's findings together. A file with errors gets only the former. */
export async function checkBenchmark(
  address: string,
  files: FileSource,
  options: ExamOptions & Choices,
): Promise<CheckResult> {
  let benchmark: Benchmark;
  try {
    benchmark = await openBenchmark(address, files);
  } catch (error) {
    const file = error instanceof BenchwrightError && error.code === "invalid-benchmark" && error.details.file;
    if (typeof file !== "string") throw error;
    return { files: [await lintFile(files, file)], trials: [] };
  }
  const path = await fileOf(address, benchmark, files);
  const warnings = path === undefined ? [] : (await lintFile(files, path)).diagnostics;
  const result = await checkOpened(await withChosenRobot(benchmark, files, options), path, options);
  result.files.find(({ file }) => file === path)?.diagnostics.unshift(...warnings);
  return result;
}
