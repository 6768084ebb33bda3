import type { FileMap, FileSource } from "../files/file-source.ts";
import type { Benchmark, BenchmarkSummary } from "./benchmark.ts";

/** A family of benchmarks that code defines, such as Meta-World. `src/suites/NAME/adapter.ts` exports it as `adapter`. */
export interface SuiteAdapter {
  /** Its bundles' `provider`, and the first part of each of its benchmarks' names. */
  name: string;
  /** Needs no asset. */
  list(): BenchmarkSummary[];
  /** `entry` is one of the listed names, or the `entry` of a bundle whose files are `carried`, and among `files`. */
  open(entry: string, files: FileSource, carried?: FileMap): Promise<Benchmark>;
}
