import { zipSync } from "fflate";
import { textFiles } from "../../files/file-source.ts";
import { episodesCsv, summaryCsv } from "../../studies/report/csv.ts";
import { tableLatex } from "../../studies/report/latex.ts";
import { tableMarkdown } from "../../studies/report/markdown.ts";
import { reportHtml } from "../../studies/report/report.ts";
import type { CellResult, StudyPlan } from "../../studies/study.ts";
import { summarizeStudy } from "../../studies/summary.ts";
import { download } from "../ui/download.ts";

/** The files of `benchwright study`, but for the report's pictures. */
export function exportStudy(plan: StudyPlan, results: readonly CellResult[]): void {
  const summary = summarizeStudy(plan, results);
  const files = textFiles({
    "summary.csv": summaryCsv(plan, results),
    "episodes.csv": episodesCsv(plan, results),
    "table.md": tableMarkdown(summary),
    "table.tex": tableLatex(summary),
    "report.html": reportHtml(plan, results, summary, new Map()),
  });
  download(`${plan.name}.zip`, zipSync(Object.fromEntries(files)));
}
