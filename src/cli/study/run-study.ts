import { join } from "node:path";
import { counted } from "../../core/counted.ts";
import { BenchwrightError } from "../../core/error.ts";
import { printable } from "../../core/format-diagnostic.ts";
import { fileStore } from "../../runs/episode-files.node.ts";
import { isOpaque } from "../../runs/episode-store.ts";
import { inThreadPool } from "../../runs/pools/in-thread-pool.ts";
import type { EpisodePool } from "../../runs/pools/pool.ts";
import { createThreadPool } from "../../runs/pools/thread-pool.node.ts";
import { openStudy, planStudy } from "../../studies/plan.ts";
import { playStudy } from "../../studies/play.ts";
import { episodesCsv, summaryCsv } from "../../studies/report/csv.ts";
import { tableLatex } from "../../studies/report/latex.ts";
import { tableMarkdown } from "../../studies/report/markdown.ts";
import { drawFailures, keepingExamples } from "../../studies/report/pictures.ts";
import { reportHtml } from "../../studies/report/report.ts";
import { labelOf, type StudyCell } from "../../studies/study.ts";
import { type StudySummary, summarizeStudy } from "../../studies/summary.ts";
import { describeTable, inOneLine, tableRows } from "../../studies/wording.ts";
import { adapterPoolFor, openAdapter } from "../adapters.ts";
import { formatTable, printSavedResult } from "../output.ts";
import { createProgress, printNote } from "../progress.ts";
import { inputFiles, prepareOutputs, removeDrafts, writeOutputs } from "../user-files.ts";
import { storedExample } from "./stored-examples.ts";

export interface StudyFlags {
  out: string;
  resume?: boolean;
  workers?: number;
  queue?: string;
  json?: boolean;
}

/** What `--json` prints. */
type StudyReport = StudySummary & { format: 1; status: "success"; played: number; reused: number; files: string[] };

const STORE = ".episodes";
const FILES = ["summary.csv", "episodes.csv", "table.md", "table.tex", "report.html"];

function describe(report: StudyReport): string {
  const { name, policies, differences, warnings, played, reused, files } = report;
  const rows = tableRows(report).map(({ label, metric, isMember, cells }) => [
    (isMember ? "  " : "") + label,
    metric,
    ...cells.map(inOneLine),
  ]);
  const settled = differences.filter(({ better }) => better !== null).length;
  return [
    printable(`${name}: ${describeTable(report)}`),
    formatTable([["benchmark", "metric", ...policies], ...rows].map((row) => row.map(printable))),
    warnings.map((warning) => `WARNING: ${printable(warning)}`).join("\n"),
    differences.length > 0 && `Paired differences: ${settled} settled, ${differences.length - settled} open.`,
    printable(`Played ${counted(played, "episode")} and reused ${reused}. The report is ${files.at(-1)}.`),
  ]
    .filter(Boolean)
    .join("\n\n");
}

/** `stopped` ends the processes of its adapters. */
export async function runStudy(
  path: string,
  flags: StudyFlags,
  pool: EpisodePool,
  stopped: AbortSignal,
): Promise<void> {
  const { out, resume, workers = 1 } = flags;
  if (out === "") throw new BenchwrightError("bad-path", "--out needs a folder's name.");
  const study = await openStudy(inputFiles, path, { openAdapter: (reference) => openAdapter(reference, stopped) });
  const plan = await planStudy(study, inputFiles);
  const files = FILES.map((name) => join(out, name));
  await prepareOutputs(...files.map((file): [string, "study's file"] => [file, "study's file"]));
  await removeDrafts(out, "study's file");

  function ownPoolFor({ row, setup }: StudyCell): EpisodePool | undefined {
    const { benchmark } = study.rows[row];
    const own = adapterPoolFor(benchmark, setup.policy, workers);
    if (own || !isOpaque(setup.policy)) return own;
    // A server answers from its whole history. A thread keeps each Python model that it has loaded, until it ends.
    return setup.policy.kind === "python" && workers > 1
      ? createThreadPool({ size: workers })
      : inThreadPool(benchmark, setup);
  }
  const labels = plan.cells.map(
    ({ row, column }) => `${plan.policies[column]} on ${labelOf(plan.rows[row].benchmark, plan.rows[row].swept)}`,
  );
  const counts = { played: 0, reused: 0 };
  const progress = createProgress();
  const results = await playStudy(plan, {
    pool,
    ownPoolFor,
    store: keepingExamples(fileStore(join(out, STORE))),
    keep: "actions",
    resume,
    onProgress(each) {
      counts[each.reused ? "reused" : "played"]++;
      progress.show(each, labels[each.cell]);
    },
    onCell: (cell, { error }) => error && printNote(`error: ${labels[cell]}: ${error.message}`),
  }).finally(progress.stop);

  const summary = summarizeStudy(plan, results);
  async function report(): Promise<string> {
    const pictures = await drawFailures(
      study,
      plan,
      summary.failures,
      (example) => storedExample(join(out, STORE, plan.cells[example.cell].storeKey), example),
      (message) => printNote(`warning: ${message}`),
    );
    return reportHtml(plan, results, summary, pictures);
  }
  const unsaved = await writeOutputs(
    [files[0], () => summaryCsv(plan, results)],
    [files[1], () => episodesCsv(plan, results)],
    [files[2], () => tableMarkdown(summary)],
    [files[3], () => tableLatex(summary)],
    [files[4], report],
  );
  const failed = results.filter(({ error }) => error).length;
  const unfinished = `${failed} of ${counted(results.length, "cell")} gave no result. The others are stored and in the tables.`;
  const failure = unsaved ?? (failed > 0 ? new BenchwrightError("cells-failed", unfinished) : undefined);
  printSavedResult<StudyReport>(
    { format: 1, status: "success", ...summary, ...counts, files },
    flags.json,
    describe,
    failure,
  );
}
