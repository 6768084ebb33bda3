import type { ReactNode } from "react";
import { episodesIn } from "../../studies/study.ts";
import type { StudySummary } from "../../studies/summary.ts";
import { type ShownEstimate, tableRows } from "../../studies/wording.ts";
import { MemberName } from "../ui/MemberName.tsx";
import type { ShownStudy } from "./study-store.ts";

/** A cell of the plan, or one member's part of it. */
export interface Choice {
  cell: number;
  member?: string;
}

interface StudyTableProps {
  study: ShownStudy;
  summary: StudySummary;
  chosen?: Choice;
  onChoose(choice: Choice | undefined): void;
}

function Estimate({ value, interval }: ShownEstimate): ReactNode {
  return (
    <>
      <strong className={value === "error" ? "bad" : undefined}>{value}</strong>{" "}
      <span className="muted">{interval}</span>
    </>
  );
}

export function StudyTable({ study, summary, chosen, onChoose }: StudyTableProps): ReactNode {
  const { plan, results, finished } = study;
  const cellsOf = summary.rows.flatMap((row) => [row, ...row.members].map(({ cells }) => cells));
  return (
    <div className="study-scroll">
      <table className="table study-table" aria-label="Study">
        <thead>
          <tr>
            <th>Benchmark</th>
            {summary.policies.map((policy) => (
              <th key={policy} className="number">
                {policy}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {tableRows(summary).map(({ label, metric, isMember, cells }, row) => (
            <tr key={`${cellsOf[row][0].cell} ${isMember && label}`}>
              <th scope="row" className={isMember ? "study-member" : undefined}>
                {isMember ? <MemberName name={label} /> : label}{" "}
                {!metric.startsWith("success_rate") && <span className="muted">{metric}</span>}
              </th>
              {cellsOf[row].map(({ cell }, column) => {
                const member = isMember ? label : undefined;
                const isChosen = chosen?.cell === cell && chosen.member === member;
                const progress = finished[cell] > 0 && !isMember;
                return (
                  <td key={cell} className="number">
                    {results[cell] ? (
                      <button
                        type="button"
                        className="choice"
                        title="Show its episodes"
                        aria-current={isChosen}
                        onClick={() => onChoose(isChosen ? undefined : { cell, member })}
                      >
                        <Estimate {...cells[column]} />
                      </button>
                    ) : (
                      <span className="muted">
                        {progress ? `${finished[cell]} of ${episodesIn(plan, plan.cells[cell])}` : "–"}
                      </span>
                    )}
                  </td>
                );
              })}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}
