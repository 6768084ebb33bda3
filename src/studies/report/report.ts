import { version } from "../../../package.json";
import { counted } from "../../core/counted.ts";
import type { PracticeResult } from "../../runs/practice-result.ts";
import type { FailureExample, FailureGroup } from "../failures.ts";
import type { CellResult, StudyPlan } from "../study.ts";
import type { StudySummary } from "../summary.ts";
import { DIFFERENCE_COLUMNS, describeDifferences, describeTable, differenceRows, tableRows } from "../wording.ts";
import chartStyle from "./chart.css?raw";
import { curveFigure } from "./chart.ts";
import { html, type Markup } from "./markup.ts";
import style from "./report.css?raw";

export interface FailurePicture {
  /** A `data:` address. */
  source: string;
  /** At the step that is shown. Where it names a variable, nothing else says what this episode drew. */
  instruction: string;
}

/** For some of the examples. */
export type FailurePictures = ReadonlyMap<FailureExample, FailurePicture>;

function table(head: readonly string[], rows: Markup[]): Markup {
  const columns = head.map((name) => html`<th scope="col">${name}</th>`);
  return html`<div class="scrolls"><table><thead><tr>${columns}</tr></thead><tbody>\n${rows}</tbody></table></div>\n`;
}

function plainRow([first, ...others]: readonly (string | number)[], kind = ""): Markup {
  return html`<tr class="${kind}"><th scope="row">${first}</th>${others.map((cell) => html`<td>${cell}</td>`)}</tr>\n`;
}

function resultsTable(summary: StudySummary): Markup {
  const rows = tableRows(summary).map(({ label, metric, isMember, cells }) => {
    const figures = cells.map(({ value, interval }) => html`<td>${value} <small>${interval}</small></td>`);
    return html`<tr class="${isMember && "member"}"><th scope="row">${label}</th><td><small>${metric}</small></td>${figures}</tr>\n`;
  });
  return table(["Benchmark", "Metric", ...summary.policies], rows);
}

function differencesTable(summary: StudySummary): Markup {
  const rows = differenceRows(summary).map((row, index) =>
    plainRow(row, summary.differences[index].better === null ? "open" : ""),
  );
  return html`<p>${describeDifferences(summary)}</p>\n${table(DIFFERENCE_COLUMNS, rows)}`;
}

function failureGroup(
  { cause, count, policies }: FailureGroup,
  summary: StudySummary,
  pictures: FailurePictures,
): Markup {
  const figures = policies.map(({ policy, count, played, example }) => {
    const picture = pictures.get(example);
    const where = `${summary.rows[example.row].label}, seed ${example.seed}, step ${example.step}`;
    return html`<figure>${picture !== undefined && html`<img src="${picture.source}" alt="${policy} on ${where}">`}
<figcaption><b>${policy}</b>: ${count} of ${played} <small>First: ${where}</small>${picture?.instruction && html`<small><q>${picture.instruction}</q></small>`}</figcaption></figure>\n`;
  });
  return html`<h4>${cause} <small>${counted(count, "episode")}</small></h4>\n<div class="pictures">${figures}</div>\n`;
}

function provenance(plan: StudyPlan, results: readonly CellResult[]): Markup {
  const factsBy = (
    describe: (result: PracticeResult, row: number, column: number) => (string | number)[],
  ): Markup[] => {
    const rows = plan.cells.flatMap(({ row, column }, cell) => {
      const { result } = results[cell];
      return result ? [describe(result, row, column)] : [];
    });
    return [...new Map(rows.map((row) => [JSON.stringify(row), plainRow(row)])).values()];
  };
  const benchmarks = factsBy(({ digest, revision, engine }, row) => [
    plan.rows[row].benchmark,
    digest.slice(0, 16),
    revision,
    engine,
  ]);
  const policies = factsBy(({ policy }, _, column) => [
    plan.policies[column],
    policy.name,
    policy.digest?.slice(0, 16) ?? "",
  ]);
  return html`${table(["Benchmark", "Digest", "Revision", "Engine"], benchmarks)}<br>${table(["Policy", "Source", "Digest"], policies)}
<p>These are practice episodes, on open seeds, from Benchwright ${version}.</p>`;
}

/** One page that loads nothing and runs nothing. It holds no time, so one study always gives the same bytes. */
export function reportHtml(
  plan: StudyPlan,
  results: readonly CellResult[],
  summary: StudySummary,
  pictures: FailurePictures,
): string {
  const { name, warnings, differences, curves, failures } = summary;
  const causes = failures.map((group, index) => [
    group.benchmark !== failures[index - 1]?.benchmark && html`<h3>${group.benchmark}</h3>\n`,
    failureGroup(group, summary, pictures),
  ]);
  const sections = [
    warnings.length > 0 && html`<ul class="warnings">${warnings.map((warning) => html`<li>${warning}</li>\n`)}</ul>\n`,
    curves.length > 0 && html`<h2>Sweeps</h2>\n<div class="curves">${curves.map(curveFigure)}</div>\n`,
    differences.length > 0 && html`<h2>Paired differences</h2>\n${differencesTable(summary)}`,
    causes.length > 0 && html`<h2>Failures by cause</h2>\n${causes}`,
  ];
  return html`<!doctype html>
<html lang="en"><head><meta charset="utf-8"><meta name="generator" content="benchwright study">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; img-src data:; style-src 'unsafe-inline'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>${name}</title><style>${{ markup: style + chartStyle }}</style></head>
<body><main><h1>${name}</h1>
<p>${describeTable(summary)}</p>
${resultsTable(summary)}${sections}<h2>What was run</h2>
${provenance(plan, results)}</main></body></html>
`.markup;
}
