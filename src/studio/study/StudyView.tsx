import { X } from "lucide-react";
import { type ReactNode, useEffect, useMemo, useRef, useState } from "react";
import { counted } from "../../core/counted.ts";
import { curveFigure } from "../../studies/report/chart.ts";
import { type StudySummary, summarizeStudy } from "../../studies/summary.ts";
import { DIFFERENCE_COLUMNS, describeDifferences, describeTable, differenceRows } from "../../studies/wording.ts";
import { EpisodeTable } from "../practice/EpisodeTable.tsx";
import { IconButton } from "../ui/Button.tsx";
import { Notice } from "../ui/feedback.tsx";
import { type Choice, StudyTable } from "./StudyTable.tsx";
import type { ShownStudy } from "./study-store.ts";
import { watchEpisode } from "./watch-episode.ts";

interface CellProps extends Choice {
  study: ShownStudy;
  summary: StudySummary;
  onClose(): void;
}

function CellEpisodes({ study: { plan, results }, summary, cell, member, onClose }: CellProps): ReactNode {
  const { result, error } = results[cell] ?? {};
  const { row, column } = plan.cells[cell];
  const title = `${plan.policies[column]} on ${summary.rows[row].label}`;
  const episodes = useMemo(
    () => result?.episodes.filter(({ benchmark }) => member === undefined || benchmark === member) ?? [],
    [result, member],
  );
  const section = useRef<HTMLElement>(null);
  useEffect(() => void section.current?.scrollIntoView({ block: "nearest" }), []);
  return (
    <section ref={section} className="stack study-cell" aria-label="Episodes of the cell">
      <div className="row">
        <h3 className="grow">{member ? `${title}, ${member}` : title}</h3>
        <IconButton icon={X} label="Close the cell" onClick={onClose} />
      </div>
      {error && <Notice tone="bad">{error.message}</Notice>}
      {result && (
        <EpisodeTable
          episodes={episodes}
          judged={result}
          onWatch={(index) => watchEpisode(plan.cells[cell], episodes[index], title)}
        />
      )}
    </section>
  );
}

/** So that a cell wraps before an interval or a swept value, and not inside it. */
function keepBracketsWhole(text: string): string {
  return text.replace(/\[.*?\]| = /g, (part) => part.replaceAll(" ", "\u00a0"));
}

function Differences({ summary }: { summary: StudySummary }): ReactNode {
  if (summary.differences.length === 0) return null;
  return (
    <details>
      <summary>Paired differences</summary>
      <div className="study-scroll">
        <table className="table study-differences" aria-label="Paired differences">
          <thead>
            <tr>
              {DIFFERENCE_COLUMNS.map((title) => (
                <th key={title}>{title}</th>
              ))}
            </tr>
          </thead>
          <tbody>
            {differenceRows(summary).map((texts) => (
              <tr key={texts.slice(0, 3).join("\n")}>
                {DIFFERENCE_COLUMNS.map((title, column) => (
                  <td key={title}>{keepBracketsWhole(texts[column])}</td>
                ))}
              </tr>
            ))}
          </tbody>
        </table>
      </div>
      <p className="muted">{describeDifferences(summary)}</p>
    </details>
  );
}

export function StudyView({ study }: { study: ShownStudy }): ReactNode {
  const { plan, results } = study;
  const summary = useMemo(() => summarizeStudy(plan, results), [plan, results]);
  const curves = useMemo(() => summary.curves.map((curve) => curveFigure(curve).markup).join(""), [summary]);
  // A cell's place means nothing in the next version of the study.
  const [choice, setChoice] = useState<Choice & { plan: typeof plan }>();
  const chosen = choice?.plan === plan && results[choice.cell] ? choice : undefined;
  const choose = (next?: Choice): void => setChoice(next && { ...next, plan });
  return (
    <>
      <StudyTable study={study} summary={summary} chosen={chosen} onChoose={choose} />
      <p className="muted">{describeTable(summary)} A figure with no metric named is a rate of success.</p>
      {summary.warnings.length > 0 && (
        <Notice tone="warn">
          <details>
            <summary>{counted(summary.warnings.length, "warning")} about these figures</summary>
            {summary.warnings.join("\n")}
          </details>
        </Notice>
      )}
      {chosen && (
        <CellEpisodes
          key={`${chosen.cell} ${chosen.member}`}
          study={study}
          summary={summary}
          cell={chosen.cell}
          member={chosen.member}
          onClose={() => choose()}
        />
      )}
      {results.some(Boolean) && curves && (
        // The report's own markup, in which every name is escaped.
        <div className="study-curves" dangerouslySetInnerHTML={{ __html: curves }} />
      )}
      <Differences summary={summary} />
    </>
  );
}
