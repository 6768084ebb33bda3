import type { ReactNode } from "react";
import { counted } from "../../core/counted.ts";
import { own } from "../../core/values.ts";
import { isMeasured, type Judged } from "../../scoring/no-success.ts";
import type { EvalResult } from "../../wire/gen/ale/v1/ale_env_pb.ts";
import type { Task } from "../../wire/gen/ale/v1/evaluator_pb.ts";
import { Notice } from "../ui/feedback.tsx";
import { MemberName } from "../ui/MemberName.tsx";
import { formatInterval, formatNumber } from "./format.ts";

export function ResultFigures({ result, task }: { result: EvalResult; task: Task | undefined }): ReactNode {
  const { metricName, metrics, intervals, safetyFactors } = result;
  const receipt: Judged = JSON.parse(result.receiptJson);
  const hasValue = isMeasured(receipt, metricName);
  const interval = hasValue && own(intervals, metricName);
  const faults = Object.entries(result.faults).filter(([, count]) => count > 0);
  const hasSafety = Object.keys(safetyFactors).length > 0;
  const others = [...new Set([...Object.keys(safetyFactors), ...Object.keys(metrics)])].filter(
    (name) => Object.hasOwn(safetyFactors, name) || (name !== metricName && isMeasured(receipt, name)),
  );
  const members = result.benchmarks.filter((_, place) => isMeasured(receipt.benchmarks?.[place] ?? {}, metricName));
  return (
    <>
      <dl className="figures">
        {task?.target !== undefined && (
          <div>
            <dt>Official score</dt>
            <dd className="figure">{formatNumber(result.score)}</dd>
            <dd className="muted">
              Target {task.target}
              {task.baseline !== undefined && `, baseline ${task.baseline}`}
            </dd>
          </div>
        )}
        <div>
          <dt>
            {metricName} ({result.metricDirection} is better)
          </dt>
          <dd className="figure">{hasValue ? formatNumber(own(metrics, metricName)) : "–"}</dd>
          <dd className="muted">
            {interval && `95% interval ${formatInterval(interval)}, `}
            {counted(result.nEpisodes, "episode")}
          </dd>
        </div>
      </dl>
      {task?.target === undefined && <p className="muted">No target was set, so there is no score.</p>}
      {!hasValue && <Notice tone="warn">No success is defined, so {metricName} measures nothing.</Notice>}
      {own(metrics, metricName) === undefined && (
        <Notice tone="warn">{metricName} is unknown, as after a fault or a failure where it has no worst.</Notice>
      )}
      {faults.length > 0 && (
        <Notice tone="warn">
          Episodes that count at their worst: {faults.map(([code, count]) => `${count} (${code})`).join(", ")}.
        </Notice>
      )}
      {others.length > 0 && (
        <table className="table" aria-label="Other metrics">
          <thead>
            <tr>
              <th>Metric</th>
              <th className="number">Value</th>
              {hasSafety && <th className="number">Safety factor</th>}
            </tr>
          </thead>
          <tbody>
            {others.map((name) => (
              <tr key={name}>
                <td>{name}</td>
                <td className="number" title={formatInterval(own(intervals, name))}>
                  {formatNumber(own(metrics, name))}
                </td>
                {hasSafety && (
                  <td className="number">
                    {Object.hasOwn(safetyFactors, name) && `× ${formatNumber(safetyFactors[name])}`}
                  </td>
                )}
              </tr>
            ))}
          </tbody>
        </table>
      )}
      {members.length > 0 && (
        <table className="table" aria-label="Members of the suite">
          <thead>
            <tr>
              <th>Benchmark</th>
              <th className="number">{metricName}</th>
              <th className="number">95% interval</th>
            </tr>
          </thead>
          <tbody>
            {members.map((member) => (
              <tr key={member.benchmark}>
                <td>
                  <MemberName name={member.benchmark} among={members} />
                </td>
                <td className="number">{formatNumber(own(member.metrics, metricName))}</td>
                <td className="number">{formatInterval(own(member.intervals, metricName))}</td>
              </tr>
            ))}
          </tbody>
        </table>
      )}
    </>
  );
}
