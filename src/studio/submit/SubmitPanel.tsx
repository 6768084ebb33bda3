import "./submit.css";
import { FileCheck, RefreshCw, Unplug, Upload } from "lucide-react";
import { type ReactNode, useState } from "react";
import { chooseAuditFile } from "../audit/audit-store.ts";
import { usePreview } from "../preview/preview-store.ts";
import { Button, IconButton } from "../ui/Button.tsx";
import { Badge } from "../ui/feedback.tsx";
import { toast } from "../ui/toasts.ts";
import { AttemptView } from "./AttemptView.tsx";
import { ConnectForm } from "./ConnectForm.tsx";
import { advise, type Connection, disconnect, refreshOffers, useEvaluator } from "./evaluator-store.ts";
import { Leaderboard } from "./Leaderboard.tsx";
import { PublishDialog } from "./PublishDialog.tsx";
import { SubmissionForm } from "./SubmissionForm.tsx";
import { chosenSubject } from "./subject.ts";

function VerifyButton(): ReactNode {
  return (
    <Button variant="quiet" icon={FileCheck} title="Verify a receipt or an audit bundle" onClick={chooseAuditFile}>
      Verify…
    </Button>
  );
}

function Connected({ connection }: { connection: Connection }): ReactNode {
  const edited = usePreview((state) => state.benchmark);
  const attempts = useEvaluator((state) => state.attempts);
  const shownId = useEvaluator((state) => state.shownId);
  const shown = attempts.find(({ id }) => id === shownId);
  const [choice, setChoice] = useState(shown?.challenge ? `challenge:${shown.challenge}` : "");
  const [publishing, setPublishing] = useState(false);
  const subject = chosenSubject(connection, edited, choice);
  return (
    <>
      <div className="row">
        <Badge tone="good">{connection.info.role}</Badge>
        <span className="grow truncate muted">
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
          label="Refresh challenges"
          onClick={() => refreshOffers().catch((error) => toast("bad", advise(error)))}
        />
        <IconButton icon={Unplug} label="Disconnect" onClick={disconnect} />
      </div>
      <div className="submit-columns">
        <SubmissionForm connection={connection} subject={subject} onChoose={setChoice} />
        <div className="stack">
          {shown ? (
            <AttemptView key={shown.id} connection={connection} attempt={shown} />
          ) : (
            <p className="official-placeholder muted">
              The evaluator runs the policy on hidden seeds. Its official result appears here.
            </p>
          )}
          {subject?.kind === "challenge" && <Leaderboard connection={connection} challenge={subject.challenge} />}
        </div>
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
