import type { ReactNode } from "react";
import { own } from "../../core/values.ts";
import { nameWithOrigin } from "../../records/terms.ts";
import { EvalState } from "../../wire/gen/ale/v1/ale_env_pb.ts";
import { type Attempt, Mode } from "../../wire/gen/ale/v1/evaluator_pb.ts";
import { isFinal } from "../../wire/submission.ts";
import { termsOfAttempt } from "../../wire/terms.ts";
import { Button } from "../ui/Button.tsx";
import { Notice } from "../ui/feedback.tsx";
import { advise, type Connection } from "./evaluator-store.ts";
import { formatNumber, formatTime, shortenPolicy } from "./format.ts";
import { readOlder, useHistory } from "./history-store.ts";
import { useNotice } from "./use-notice.ts";

function describeOutcome(attempt: Attempt, isSilent: boolean): string {
  const { state, result, resultWithheld, episodesDone, episodesTotal } = attempt;
  if (result?.score !== undefined) return `score ${formatNumber(result.score)}`;
  if (result) return `${result.metricName} ${formatNumber(own(result.metrics, result.metricName))}`;
  if (resultWithheld) return "withheld";
  if (isSilent && !isFinal(state)) return "no contact";
  return state === EvalState.RUNNING ? `${episodesDone} of ${episodesTotal}` : EvalState[state].toLowerCase();
}

function describePolicy({ mode, policyName, policyDigest }: Attempt): string {
  if (mode !== Mode.BATCH) return "interactive";
  return [...new Set([policyName, shortenPolicy(policyDigest)])].join(" ").trim();
}

/** The attempts, newest first. A click shows one. */
export function History({ connection: { info }, onShow }: { connection: Connection; onShow(): void }): ReactNode {
  const { attempts, olderToken, shownId, lastHeard } = useHistory();
  const [failure, setFailure] = useNotice(olderToken);
  if (attempts.length === 0) return null;
  const isOrganiser = info.role === "harness";
  return (
    <section className="history stack" aria-label="History">
      <h3 className="heading">{isOrganiser ? "Everyone's attempts" : "Your attempts"}</h3>
      <ul>
        {attempts.map((attempt) => {
          const terms = termsOfAttempt(attempt);
          const details = [
            isOrganiser && attempt.submitter,
            describePolicy(attempt),
            terms.attempt && `try ${terms.attempt.number}`,
            formatTime(attempt.createdAt),
          ].filter(Boolean);
          return (
            <li key={attempt.id}>
              <button
                type="button"
                className="choice"
                aria-current={attempt.id === shownId}
                onClick={() => {
                  useHistory.setState({ shownId: attempt.id });
                  onShow();
                }}
              >
                <span className="row">
                  <span className="grow">
                    {attempt.challenge && `${attempt.challenge} · `}
                    {nameWithOrigin(terms)}
                  </span>
                  <span className={attempt.result ? "outcome" : attempt.state === EvalState.FAILED ? "bad" : undefined}>
                    {describeOutcome(attempt, lastHeard[attempt.id] !== undefined)}
                  </span>
                </span>
                <span className="muted">
                  {details.map((detail, place) => (
                    <span key={place}>
                      {detail}
                      {place < details.length - 1 && " · "}
                    </span>
                  ))}
                </span>
              </button>
            </li>
          );
        })}
      </ul>
      {failure && <Notice tone="bad">{failure}</Notice>}
      {olderToken && (
        <Button onClick={() => readOlder().catch((error) => setFailure(advise(error)))}>Show older</Button>
      )}
    </section>
  );
}
