import { type ReactNode, useState } from "react";
import type { Proposal } from "../../wire/gen/ale/v1/proposals_pb.ts";
import { LONGEST_REMARK } from "../../wire/proposal.ts";
import { advise, type Connection } from "../submit/evaluator-store.ts";
import { Button } from "../ui/Button.tsx";
import { Notice } from "../ui/feedback.tsx";
import { Field } from "../ui/inputs.tsx";
import { dropSecondClick } from "../ui/second-click.ts";
import { editComment, useContribute } from "./contribute-store.ts";

interface DecisionProps {
  connection: Connection;
  proposal: Proposal;
  canAccept: boolean;
  /** After a refusal too, since its cause is news. */
  onTried(): void;
}

/** What the caller may do with an undecided proposal. */
export function Decision({ connection: { client, info }, proposal, canAccept, onTried }: DecisionProps): ReactNode {
  const proposalId = proposal.id;
  const comment = useContribute((state) => state.comments[proposalId] ?? "");
  const [busy, setBusy] = useState(false);
  const [failure, setFailure] = useState<string>();
  const isMaintainer = info.role === "harness";

  async function decide(method: "acceptProposal" | "returnProposal" | "withdrawProposal"): Promise<void> {
    setBusy(true);
    setFailure(undefined);
    await client[method]({ proposalId, comment }).catch((error) => setFailure(advise(error)));
    setBusy(false);
    onTried();
  }

  return (
    <>
      {failure && <Notice tone="bad">{failure}</Notice>}
      <div className="row end proposal-decision">
        {isMaintainer && (
          <Field label="Comment for the submitter">
            <textarea
              className="input"
              maxLength={LONGEST_REMARK}
              value={comment}
              onChange={(event) => editComment(proposalId, event.target.value)}
            />
          </Field>
        )}
        <div className="row end wrap" onClickCapture={dropSecondClick}>
          {info.name === proposal.submitter && (
            <Button disabled={busy} onClick={() => decide("withdrawProposal")}>
              Withdraw
            </Button>
          )}
          {isMaintainer && (
            <>
              <Button disabled={busy || comment.trim() === ""} onClick={() => decide("returnProposal")}>
                Return with the comment
              </Button>
              <Button variant="primary" disabled={busy || !canAccept} onClick={() => decide("acceptProposal")}>
                Accept and serve
              </Button>
            </>
          )}
        </div>
      </div>
    </>
  );
}
