import type { JsonObject, MessageInitShape } from "@bufbuild/protobuf";
import { type AuthoredFile, noSuchFile, placeFindings, readAuthoredFile } from "../../catalog/authored-file.ts";
import { openBenchmark } from "../../catalog/open.ts";
import { listBenchmarks } from "../../catalog/registry.ts";
import type { Finding } from "../../core/diagnostic.ts";
import { BenchwrightError } from "../../core/error.ts";
import { formatDiagnostic } from "../../core/format-diagnostic.ts";
import type { Benchmark } from "../../env/benchmark.ts";
import { checkTask } from "../../manifest/task.ts";
import type { TaskSchema } from "../../wire/gen/ale/v1/evaluator_pb.ts";
import { toBenchmarkFiles } from "../../wire/submission.ts";
import { inputFiles } from "../user-files.ts";

export interface TaskFile {
  task: MessageInitShape<typeof TaskSchema>;
  /** Where the task names a file, which is sent along. */
  ownBenchmark?: Benchmark;
}

/** A name, known here or not, is the evaluator's to look up. */
async function openOwnBenchmark({ value: { benchmark }, files }: AuthoredFile): Promise<Benchmark | undefined> {
  if (typeof benchmark !== "string" || listBenchmarks().some(({ name }) => name === benchmark)) return undefined;
  return openBenchmark(benchmark, files).catch((error) => {
    if (error instanceof BenchwrightError && error.code === "unknown-benchmark") return undefined;
    throw error;
  });
}

export async function readTaskFile(path: string): Promise<TaskFile> {
  const file = await readAuthoredFile(inputFiles, path);
  if (!file) throw noSuchFile(path);
  const ownBenchmark = await openOwnBenchmark(file);
  const findings: Finding[] = [];
  const task = checkTask(file.document.value, ownBenchmark?.manifest, (finding) => findings.push(finding));
  const diagnostics = placeFindings(file, findings);
  const lines = diagnostics.map((diagnostic) => formatDiagnostic(path, diagnostic));
  if (!task || diagnostics.some(({ severity }) => severity === "error")) {
    throw new BenchwrightError("bad-task", [`${path} is not a valid task:`, ...lines].join("\n"), { diagnostics });
  }
  for (const line of lines) console.error(line);

  const { benchmark, env_config, n_episodes, target, baseline } = task;
  const source = ownBenchmark?.bundle ? { benchmarkFiles: toBenchmarkFiles(ownBenchmark.bundle) } : { benchmark };
  return {
    task: { ...source, envConfig: env_config as JsonObject, nEpisodes: n_episodes, target, baseline },
    ownBenchmark,
  };
}
