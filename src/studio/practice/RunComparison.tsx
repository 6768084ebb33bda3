import { type ReactNode, useMemo } from "react";
import { messageOf } from "../../core/error.ts";
import { formatQuantity } from "../../core/format-quantity.ts";
import type { PracticeResult } from "../../runs/practice-result.ts";
import { type Comparison, compareResults } from "../../scoring/compare.ts";
import { span } from "../../scoring/intervals.ts";
import { lacksSuccess } from "../../scoring/no-success.ts";
import { Notice } from "../ui/feedback.tsx";
import { MemberName } from "../ui/MemberName.tsx";
import { percent } from "./format.ts";

function signed(value: number): string {
  return (value > 0 ? "+" : "") + formatQuantity(value);
}

function points(share: number): string {
  return signed(100 * share);
}

function tryComparing(a: PracticeResult, b: PracticeResult): Comparison | string {
  try {
    return compareResults(a, b);
  } catch (error) {
    return messageOf(error);
  }
}

/** Two runs, paired by their starts. Each difference is B less A. */
export function RunComparison({
  a,
  b,
  titles,
}: {
  a: PracticeResult;
  b: PracticeResult;
  titles: [string, string];
}): ReactNode {
  const comparison = useMemo(() => tryComparing(a, b), [a, b]);
  if (typeof comparison === "string") return <Notice tone="warn">{comparison}</Notice>;
  const { n_pairs, success, reward, benchmarks = [], warnings } = comparison;
  const isJudged = !lacksSuccess(comparison);
  const rated = [
    ...(isJudged ? [{ benchmark: "Success", success }] : []),
    ...benchmarks.filter((member) => !lacksSuccess(member)),
  ];
  return (
    <section className="stack" aria-label="Comparison">
      <table className="table">
        <thead>
          <tr>
            <th>Practice, {n_pairs} paired starts</th>
            <th className="number">A, {titles[0]}</th>
            <th className="number">B, {titles[1]}</th>
            <th className="number">B − A</th>
            <th className="number">95% interval</th>
          </tr>
        </thead>
        <tbody>
          {rated.map(({ benchmark, success: rates }) => (
            <tr key={benchmark}>
              <td>
                <MemberName name={benchmark} among={benchmarks} />
              </td>
              <td className="number">{percent(rates.a)}</td>
              <td className="number">{percent(rates.b)}</td>
              <td className="number">{points(rates.difference)} points</td>
              <td className="number">{span(rates.ci, points)}</td>
            </tr>
          ))}
          {reward && (
            <tr>
              <td>Reward</td>
              <td className="number">{formatQuantity(reward.a)}</td>
              <td className="number">{formatQuantity(reward.b)}</td>
              <td className="number">{signed(reward.difference)}</td>
              <td className="number">{reward.ci && span(reward.ci, signed)}</td>
            </tr>
          )}
        </tbody>
      </table>
      {isJudged && (
        <p className="muted">
          Only A succeeded on {success.only_a} starts and only B on {success.only_b}: p ={" "}
          {formatQuantity(success.p_value)} by the exact McNemar test.
        </p>
      )}
      {warnings.map((warning) => (
        <Notice key={warning} tone="warn">
          {warning}
        </Notice>
      ))}
    </section>
  );
}
