import { type ReactNode, useCallback } from "react";
import { countFindings, POLICY_TITLES } from "../../doctor/describe.ts";
import type { TrialPolicy } from "../../doctor/trial.ts";
import type { GetProposalResponse, Proposal } from "../../wire/gen/ale/v1/proposals_pb.ts";
import { describeTask, isUndecided, titleOf } from "../../wire/proposal.ts";
import { ManifestChanges } from "../manifest-form/ManifestChanges.tsx";
import type { Connection } from "../submit/evaluator-store.ts";
import { formatTime } from "../submit/format.ts";
import { Dialog } from "../ui/Dialog.tsx";
import { Notice } from "../ui/feedback.tsx";
import { Decision } from "./Decision.tsx";
import { FileChanges } from "./FileChanges.tsx";
import { Findings } from "./Findings.tsx";
import { ProposalPreview } from "./ProposalPreview.tsx";
import { StateBadge } from "./StateBadge.tsx";
import { usePolled } from "./use-polled.ts";

function isBeingChecked({ proposal }: GetProposalResponse): boolean {
  return proposal?.state === "checking";
}

function Precheck({ review }: { review: GetProposalResponse }): ReactNode {
  const { findings, trials } = review;
  const isSuite = trials.some(({ benchmark }) => benchmark !== trials[0].benchmark);
  const hasRun = findings.length + trials.length > 0;
  const without = isBeingChecked(review) ? "The doctor is playing episodes…" : "The doctor did not run.";
  return (
    <section className="stack" aria-label="Pre-check">
      <h3 className="heading">Pre-check</h3>
      <p className={hasRun && findings.length === 0 ? "good" : "muted"}>
        The validator passed it. {hasRun ? `The doctor reports ${countFindings(findings).toLowerCase()}.` : without}
      </p>
      {findings.length > 0 && <Findings findings={findings} />}
      <ul>
        {trials.map(({ benchmark, policy, nEpisodes, nSuccess }) => (
          <li key={`${benchmark} ${policy}`}>
            {isSuite && `${benchmark}: `}
            {POLICY_TITLES[policy as TrialPolicy]}: {nSuccess} of {nEpisodes} succeeded
          </li>
        ))}
      </ul>
    </section>
  );
}

function Differences({ proposal, review }: { proposal: Proposal; review: GetProposalResponse }): ReactNode {
  const before = review.baseManifestJson ? JSON.parse(review.baseManifestJson) : undefined;
  return (
    <section className="stack" aria-label="Differences">
      <h3 className="heading">{proposal.task ? "The task" : "Differences"}</h3>
      <FileChanges review={review} />
      {proposal.task ? (
        <table className="table changes">
          <tbody>
            {describeTask(proposal).map(([label, text]) => (
              <tr key={label}>
                <th scope="row">{label}</th>
                <td>{text}</td>
              </tr>
            ))}
          </tbody>
        </table>
      ) : (
        <ManifestChanges before={before} after={JSON.parse(review.manifestJson)} />
      )}
    </section>
  );
}

interface ProposalDialogProps {
  connection: Connection;
  /** As the list has it. */
  listed: Proposal;
  onChanged(): void;
  onClose(): void;
}

export function ProposalDialog({ connection, listed, onChanged, onClose }: ProposalDialogProps): ReactNode {
  const { client, info } = connection;
  const proposalId = listed.id;
  const isMaintainer = info.role === "harness";
  const read = useCallback(async () => {
    const brief = await client.getProposal({ proposalId });
    // The files may be large, so they are not polled.
    return isMaintainer && !isBeingChecked(brief) ? client.getProposal({ proposalId, withFiles: true }) : brief;
  }, [client, proposalId, isMaintainer]);
  const { value: review, failure, reload } = usePolled(read, isBeingChecked);
  const proposal = review?.proposal ?? listed;
  const { state, submitter, createdAt, description, decidedBy, decidedAt, comment } = proposal;

  function reread(): void {
    reload();
    onChanged();
  }

  return (
    <Dialog title={titleOf(proposal)} width={1040} onClose={onClose}>
      <div className="row wrap">
        <StateBadge state={state} />
        <span className="muted">
          Proposed by {submitter}, {formatTime(createdAt)}.
          {decidedAt && ` Then ${state} by ${decidedBy}, ${formatTime(decidedAt)}.`}
        </span>
      </div>
      <p className="proposal-description">{description}</p>
      {comment && (
        <Notice tone={state === "returned" ? "warn" : "info"}>
          <strong>{decidedBy}:</strong> {comment}
        </Notice>
      )}
      {failure && <Notice tone="bad">{failure}</Notice>}
      {!review && !failure && <p className="muted">Loading…</p>}
      {review && (
        <>
          <div className="proposal-review">
            <Differences proposal={proposal} review={review} />
            <div className="stack">
              <Precheck review={review} />
              {review.files && <ProposalPreview review={review} onShown={onClose} />}
            </div>
          </div>
          <div className="stack dialog-foot">
            {review.obstacle && <Notice tone="warn">{review.obstacle}</Notice>}
            {!review.obstacle && review.effects.length > 0 && (
              <Notice tone="info">
                <strong>If accepted:</strong> {review.effects.join(" ")}
              </Notice>
            )}
            {isUndecided(proposal) && (
              <Decision
                connection={connection}
                proposal={proposal}
                canAccept={state === "open" && !review.obstacle}
                onTried={reread}
              />
            )}
          </div>
        </>
      )}
    </Dialog>
  );
}
