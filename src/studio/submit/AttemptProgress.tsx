import { type ReactNode, useState } from "react";
import { EvalState } from "../../wire/gen/ale/v1/ale_env_pb.ts";
import { type Attempt, Mode } from "../../wire/gen/ale/v1/evaluator_pb.ts";
import { Button } from "../ui/Button.tsx";
import { Notice, Progress } from "../ui/feedback.tsx";
import { dropSecondClick } from "../ui/second-click.ts";
import { Confirm } from "./Confirm.tsx";
import type { Connection } from "./evaluator-store.ts";
import { formatTime } from "./format.ts";
import { useHistory } from "./history-store.ts";
import { useSessions } from "./send-attempt.ts";

function costOfCancelling({ info, challenges }: Connection, attempt: Attempt): string {
  const { submitter, challenge, charged, unranked } = attempt;
  const quota = challenges.find(({ name }) => name === challenge)?.quota;
  const whose = submitter === info.name ? "your" : `${submitter}'s`;
  const loss = `Cancelling ends ${whose} attempt with no score.`;
  if (!quota || unranked) return loss;
  const share = `one of ${whose} ${quota} at ${challenge}`;
  return charged
    ? `${loss} It still counts as ${share}.`
    : `${loss} It counts as ${share} only if its hidden episodes have begun by then.`;
}

interface AttemptProgressProps {
  connection: Connection;
  attempt: Attempt;
  onCancel(): void;
}

/** An attempt that has not ended. */
export function AttemptProgress({ connection, attempt, onCancel }: AttemptProgressProps): ReactNode {
  const { id, state, mode, reason, episodesDone, episodesTotal } = attempt;
  const lastHeard = useHistory(({ lastHeard }) => lastHeard[id]);
  const session = useSessions((sessions) => sessions[id]);
  const [isAsking, setAsking] = useState(false);
  const count = `${episodesDone} of ${episodesTotal} episodes`;
  if (lastHeard)
    return (
      <Notice tone="warn">
        No contact with the evaluator since {formatTime(lastHeard)}, at {count}. Still trying.
        {mode === Mode.BATCH && " A batch goes on without this page, and resumes after a restart."}
      </Notice>
    );
  return (
    <>
      <Progress label="Official episodes" done={episodesDone} total={episodesTotal} />
      <div className="row" onClickCapture={dropSecondClick}>
        <span className="grow" role="status">
          {state === EvalState.QUEUED ? "Queued" : "Running"}: {count}. {reason}
          {session?.isPlaying && " Keep this page open: it plays the session."}
        </span>
        {!isAsking && <Button onClick={() => setAsking(true)}>Cancel…</Button>}
      </div>
      {mode === Mode.INTERACTIVE && state === EvalState.RUNNING && !session?.isPlaying && (
        <Notice tone="warn">
          This page is not playing the session. If nothing else does, it expires after{" "}
          {connection.info.limits.idle_seconds} s, and the episodes that are left count at their worst.
        </Notice>
      )}
      {isAsking && (
        <Confirm
          yes="Cancel the attempt"
          no="Keep it"
          variant="danger"
          onAnswer={(isYes) => {
            setAsking(false);
            if (isYes) onCancel();
          }}
        >
          {costOfCancelling(connection, attempt)}
        </Confirm>
      )}
    </>
  );
}
