import type { ReactNode } from "react";
import { formatQuantity } from "../../core/format-quantity.ts";
import { hasSuccess, otherMetrics, type PracticeResult } from "../../runs/practice-result.ts";
import { span } from "../../scoring/intervals.ts";
import { lacksSuccess } from "../../scoring/no-success.ts";
import { Badge, Notice } from "../ui/feedback.tsx";
import { MemberName } from "../ui/MemberName.tsx";
import { percent } from "./format.ts";

function Members({ members }: { members: NonNullable<PracticeResult["benchmarks"]> }): ReactNode {
  return (
    <table className="table" aria-label="Members">
      <thead>
        <tr>
          <th>Member</th>
          <th className="number">Successes</th>
          <th className="number">Rate</th>
          <th className="number">95% interval</th>
        </tr>
      </thead>
      <tbody>
        {members.map((member) => (
          <tr key={member.benchmark}>
            <td>
              <MemberName name={member.benchmark} among={members} />
            </td>
            {lacksSuccess(member) ? (
              <td className="number muted" colSpan={3}>
                No success is defined
              </td>
            ) : (
              <>
                <td className="number">
                  {member.n_success}/{member.n_episodes}
                </td>
                <td className="number">{percent(member.success_rate)}</td>
                <td className="number">{span(member.success_rate_ci, percent)}</td>
              </>
            )}
          </tr>
        ))}
      </tbody>
    </table>
  );
}

export function RunSummary({ result }: { result: PracticeResult }): ReactNode {
  const { n_success, n_episodes, n_faults, success_rate, success_rate_ci, avg_reward, avg_steps } = result;
  const isJudged = hasSuccess(result);
  const isMixed = result.benchmarks?.some(lacksSuccess) && !result.benchmarks.every(lacksSuccess);
  const whyNoRate = isMixed ? "Not every member defines a success" : "No success is defined";
  const distinct = new Set(result.episodes.map((episode) => episode.state_hash)).size;
  const figures: [string, number | null][] = [
    ["Mean reward", avg_reward],
    ["Mean steps", avg_steps],
    ...otherMetrics(result),
  ];
  return (
    <>
      <section className="practice-figures" aria-label="Practice result">
        <div>
          <span className="row">
            {isJudged && (
              <>
                <strong className="practice-rate">{percent(success_rate)}</strong>
                <span>
                  {n_success}/{n_episodes} succeeded
                </span>
              </>
            )}
            <Badge>Practice</Badge>
            {result.policy.privileged && <Badge tone="warn">Privileged</Badge>}
          </span>
          <span className="muted">{isJudged ? `95% interval ${span(success_rate_ci, percent)}` : whyNoRate}</span>
        </div>
        {figures.map(([name, value]) => (
          <div key={name}>
            <strong>{value === null ? "none" : formatQuantity(value)}</strong>
            <span className="muted">{name}</span>
          </div>
        ))}
      </section>
      {result.warnings.map(({ message }) => (
        <Notice key={message} tone="warn">
          {message}
        </Notice>
      ))}
      {n_faults > 0 && (
        <Notice tone="warn">
          {n_faults} of {n_episodes} episodes faulted, and count at their worst.
        </Notice>
      )}
      {distinct < n_episodes && (
        <Notice tone="warn">
          Only {distinct} of the {n_episodes} episodes {distinct === 1 ? "is" : "are"} distinct. Repeats are one sample,
          so the interval claims too much. Randomise the start in <code>init_state</code>.
        </Notice>
      )}
      {result.benchmarks && <Members members={result.benchmarks} />}
    </>
  );
}
