import { bundleOf } from "../catalog/adapter-reference.ts";
import { noSuchFile, placeFindings, readAuthoredFile } from "../catalog/authored-file.ts";
import { resolveConfig } from "../catalog/env-config.ts";
import { invalidBenchmark } from "../catalog/spec-benchmark.ts";
import { checkStudyFile, type OpenedRow, type OpenedStudy, type StudyOptions } from "../catalog/study-file.ts";
import type { Finding } from "../core/diagnostic.ts";
import { BenchwrightError } from "../core/error.ts";
import type { FileSource } from "../files/file-source.ts";
import { withRecipeConfig } from "../policy/read-policy.ts";
import { storeKey } from "../runs/episode-store.ts";
import { selectRun, setUpRun } from "../runs/run-setup.ts";
import type { StudyCell, StudyPlan, StudyRow } from "./study.ts";

function rowOf({ name, benchmark, entry, fixed, swept }: OpenedRow): StudyRow {
  const { metric = "success_rate" } = resolveConfig(benchmark, { envConfig: { ...fixed, ...swept } });
  return { benchmark: name, entry, fixed, swept, metric: String(metric) };
}

function refuseAdapter(reference: string): never {
  throw new BenchwrightError("bad-adapter", `${reference} is an adapter, which only "benchwright study" can run.`);
}

/** The study with its benchmarks, which cannot cross threads. Throws `invalid-benchmark`, with what `lint` says. */
export async function openStudy(files: FileSource, path: string, options: StudyOptions = {}): Promise<OpenedStudy> {
  const file = await readAuthoredFile(files, path);
  if (!file) throw noSuchFile(path);
  const findings: Finding[] = [];
  const { openAdapter = async (reference) => refuseAdapter(reference) } = options;
  const study = await checkStudyFile(file, (finding) => findings.push(finding), { openAdapter });
  if (study) return study;
  throw invalidBenchmark(path, placeFindings(file, findings));
}

/** A cell for each row and policy, set up just as `run` would set it up. `files` are those of `openStudy`. */
export async function planStudy({ rows, ...study }: OpenedStudy, files: FileSource): Promise<StudyPlan> {
  const cells: StudyCell[] = [];
  for (const [row, { benchmark, fixed, swept, policies }] of rows.entries()) {
    for (const [column, policy] of policies.entries()) {
      const chosen = withRecipeConfig(benchmark, policy, { ...fixed, ...swept });
      const envConfig = resolveConfig(benchmark, { envConfig: chosen });
      const setup = setUpRun(benchmark, await selectRun(benchmark, envConfig), {
        bundle: bundleOf(benchmark),
        envConfig,
        policy,
      });
      cells.push({ row, column, setup, storeKey: await storeKey(benchmark, setup, files) });
    }
  }
  return { ...study, rows: rows.map(rowOf), cells };
}
