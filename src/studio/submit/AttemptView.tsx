import { Download, ShieldCheck } from "lucide-react";
import { type ReactNode, useEffect, useRef } from "react";
import { runDigest } from "../../env/renderer-facts.ts";
import type { Receipt } from "../../records/receipt.ts";
import { nameWithOrigin } from "../../records/terms.ts";
import { EvalState } from "../../wire/gen/ale/v1/ale_env_pb.ts";
import type { Attempt } from "../../wire/gen/ale/v1/evaluator_pb.ts";
import { fetchAuditBundle, isFinal } from "../../wire/submission.ts";
import { termsOfAttempt } from "../../wire/terms.ts";
import { verifyText } from "../audit/audit-store.ts";
import { usePreview } from "../preview/preview-store.ts";
import { Button } from "../ui/Button.tsx";
import { download } from "../ui/download.ts";
import { Badge, Notice } from "../ui/feedback.tsx";
import { AttemptProgress } from "./AttemptProgress.tsx";
import { advise, type Connection } from "./evaluator-store.ts";
import { formatTime } from "./format.ts";
import { ResultFigures } from "./ResultFigures.tsx";
import { useSessions } from "./send-attempt.ts";
import { TermsList } from "./TermsList.tsx";
import { useNotice } from "./use-notice.ts";
import { useWorst } from "./use-worst.ts";

const FIRST_ROW_PIXELS = 80;

/** An attempt from queue to receipt. Only this card, the leaderboard and an audit wear the official colour. */
export function AttemptView({ connection, attempt }: { connection: Connection; attempt: Attempt }): ReactNode {
  const edited = usePreview((state) => state.benchmark);
  const { client } = connection;
  const { id, state, result, reason } = attempt;
  const session = useSessions((sessions) => sessions[id]);
  const [failure, setFailure] = useNotice(state);
  const receipt: Receipt | undefined = result && JSON.parse(result.receiptJson);
  const worst = useWorst(receipt);
  const isOutdated =
    receipt &&
    edited &&
    edited.summary.name === attempt.task?.benchmark &&
    runDigest(edited.digest, receipt.renderer) !== attempt.benchmarkDigest;

  // In a narrow panel the card is under the form. Beside a long form, too, it may be out of sight.
  const card = useRef<HTMLElement>(null);
  const hasEnded = isFinal(state);
  useEffect(() => {
    const isUnderForm = card.current && card.current.offsetTop > FIRST_ROW_PIXELS;
    if (isUnderForm || !hasEnded) card.current?.scrollIntoView({ block: hasEnded ? "start" : "nearest" });
  }, [hasEnded]);

  function call(action: () => Promise<unknown>): () => void {
    return () => {
      setFailure();
      action().catch((error) => setFailure(advise(error)));
    };
  }

  return (
    <section ref={card} className="official stack" aria-label="Official result">
      <div className="row wrap">
        <Badge tone="official">
          <ShieldCheck />
          Official · hidden seeds
        </Badge>
        <span className="truncate" title={formatTime(attempt.createdAt)}>
          {attempt.challenge || nameWithOrigin(termsOfAttempt(attempt))} · {attempt.submitter}
        </span>
      </div>
      {!hasEnded && (
        <AttemptProgress
          connection={connection}
          attempt={attempt}
          onCancel={call(() => client.cancelAttempt({ attemptId: id }))}
        />
      )}
      {failure && <Notice tone="bad">{failure}</Notice>}
      {session?.trouble && <Notice tone={result || !hasEnded ? "warn" : "bad"}>{session.trouble}</Notice>}
      {state === EvalState.FAILED && <Notice tone="bad">It failed, so there is no score: {reason}</Notice>}
      {state === EvalState.CANCELLED && <Notice tone="info">It was cancelled, so there is no score. {reason}</Notice>}
      {attempt.resultWithheld && <Notice tone="info">Entered. This challenge shows results once it closes.</Notice>}
      {attempt.unranked && <Notice tone="info">This is the reference policy: a baseline, with no rank.</Notice>}
      {result?.origin === "submitted" && (
        <Notice tone="warn">
          Scored on files sent with the task, not on a {attempt.task?.benchmark} that the evaluator serves.
        </Notice>
      )}
      {result && <ResultFigures result={result} task={attempt.task} />}
      <TermsList terms={termsOfAttempt(attempt)} policyName={session?.url ?? attempt.policyName} worst={worst} />
      {result && (
        <>
          {reason && <Notice tone="warn">{reason}</Notice>}
          {isOutdated && (
            <p className="warn">This is for another version of the benchmark than the one in the editor.</p>
          )}
          <div className="row wrap">
            <Button icon={Download} onClick={() => download(`receipt-${id}.json`, result.receiptJson)}>
              Receipt
            </Button>
            <Button onClick={() => verifyText("the receipt", result.receiptJson)}>Check signature</Button>
            {attempt.auditable && (
              <Button
                icon={Download}
                onClick={call(async () => download(`audit-${id}.json`, await fetchAuditBundle(client, id)))}
              >
                Audit bundle
              </Button>
            )}
          </div>
        </>
      )}
    </section>
  );
}
