import "./submit.css";
import { FileCheck, RefreshCw, Unplug, Upload } from "lucide-react";
import { type ReactNode, useRef, useState } from "react";
import { Mode } from "../../wire/gen/ale/v1/evaluator_pb.ts";
import { chooseAuditFile } from "../audit/audit-store.ts";
import { usePreview } from "../preview/preview-store.ts";
import { Button, IconButton } from "../ui/Button.tsx";
import { Badge, Notice } from "../ui/feedback.tsx";
import { AttemptView } from "./AttemptView.tsx";
import { ConnectForm } from "./ConnectForm.tsx";
import { advise, type Connection, disconnect, refresh, useEvaluator } from "./evaluator-store.ts";
import { History } from "./History.tsx";
import { useHistory } from "./history-store.ts";
import { Leaderboard } from "./Leaderboard.tsx";
import { PublishDialog } from "./PublishDialog.tsx";
import { SubmissionForm } from "./SubmissionForm.tsx";
import { playsAny, useSessions } from "./send-attempt.ts";
import { chosenSubject } from "./subject.ts";
import { useNotice } from "./use-notice.ts";

function VerifyButton(): ReactNode {
  return (
    <Button variant="quiet" icon={FileCheck} title="Verify a receipt or an audit bundle" onClick={chooseAuditFile}>
      Verify…
    </Button>
  );
}

function Connected({ connection }: { connection: Connection }): ReactNode {
  const edited = usePreview((state) => state.benchmark);
  const shown = useHistory(({ attempts, shownId }) => attempts.find(({ id }) => id === shownId));
  const isPlaying = useSessions(playsAny);
  const [failure, setFailure] = useNotice(shown);
  const results = useRef<HTMLDivElement>(null);
  const [choice, setChoice] = useState(shown?.challenge ? `challenge:${shown.challenge}` : "");
  const [publishing, setPublishing] = useState(false);
  const subject = chosenSubject(connection, edited, choice);
  const challenge = subject?.kind === "challenge" ? subject.challenge : undefined;
  const mode = shown?.challenge === challenge?.name && shown?.mode ? shown.mode : (challenge?.modes[0] ?? Mode.BATCH);
  return (
    <>
      <div className="row">
        <Badge tone="good">{connection.info.role}</Badge>
        <span className="grow truncate muted" title={connection.url}>
          {connection.info.name} at {connection.url}
        </span>
        {connection.info.role === "harness" && (
          <Button
            variant="quiet"
            icon={Upload}
            disabled={edited?.bundle.provider !== "spec"}
            onClick={() => setPublishing(true)}
          >
            Publish…
          </Button>
        )}
        <VerifyButton />
        <IconButton
          icon={RefreshCw}
          label="Refresh"
          onClick={() => refresh().catch((error) => setFailure(advise(error)))}
        />
        <IconButton icon={Unplug} label="Disconnect" disabled={isPlaying} onClick={disconnect} />
      </div>
      {failure && <Notice tone="bad">{failure}</Notice>}
      <div className="submit-columns">
        <SubmissionForm connection={connection} subject={subject} onChoose={setChoice} />
        <div ref={results} className="stack results">
          {shown ? (
            <AttemptView key={shown.id} connection={connection} attempt={shown} />
          ) : (
            <p className="official-placeholder muted">
              The evaluator runs the policy on hidden seeds. Its official result appears here.
            </p>
          )}
          {challenge && (
            <Leaderboard
              key={`${challenge.name} ${mode}`}
              connection={connection}
              challenge={challenge}
              initialMode={mode}
            />
          )}
        </div>
        <History connection={connection} onShow={() => results.current?.scrollIntoView()} />
      </div>
      {publishing && <PublishDialog connection={connection} onClose={() => setPublishing(false)} />}
    </>
  );
}

export default function SubmitPanel(): ReactNode {
  const connection = useEvaluator((state) => state.connection);
  return (
    <div className="stack submit">
      {connection ? (
        <Connected connection={connection} />
      ) : (
        <>
          <div className="row">
            <h2 className="heading grow">Evaluator</h2>
            <VerifyButton />
          </div>
          <ConnectForm />
        </>
      )}
    </div>
  );
}
