import "./contribute.css";
import "../submit/submit.css";
import { RefreshCw, Unplug } from "lucide-react";
import { type ReactNode, useCallback, useState } from "react";
import { createPortal } from "react-dom";
import type { Proposal } from "../../wire/gen/ale/v1/proposals_pb.ts";
import { listProposals, titleOf } from "../../wire/proposal.ts";
import { ConnectForm } from "../submit/ConnectForm.tsx";
import { advise, type Connection, disconnect, refreshOffers, useEvaluator } from "../submit/evaluator-store.ts";
import { formatTime } from "../submit/format.ts";
import { playsAny, useSessions } from "../submit/send-attempt.ts";
import { IconButton } from "../ui/Button.tsx";
import { Badge, Notice } from "../ui/feedback.tsx";
import { toast } from "../ui/toasts.ts";
import { ProposalDialog } from "./ProposalDialog.tsx";
import { ProposalForm } from "./ProposalForm.tsx";
import { StateBadge } from "./StateBadge.tsx";
import { usePolled } from "./use-polled.ts";

function hasUnchecked(proposals: Proposal[]): boolean {
  return proposals.some(({ state }) => state === "checking");
}

function Connected({ connection }: { connection: Connection }): ReactNode {
  const { client, info, url } = connection;
  const read = useCallback(() => listProposals(client), [client]);
  const { value: proposals, failure, reload } = usePolled(read, hasUnchecked);
  const isPlaying = useSessions(playsAny);
  const [shown, setShown] = useState<Proposal>();

  function refresh(): void {
    reload();
    refreshOffers().catch((error) => toast("bad", advise(error)));
  }

  function showNew(proposal: Proposal): void {
    reload();
    setShown(proposal);
  }

  return (
    <>
      <div className="row">
        <Badge tone="good">{info.role === "harness" ? "maintainer" : info.role}</Badge>
        <span className="grow truncate muted">
          {info.name} at {url}
        </span>
        <IconButton icon={RefreshCw} label="Refresh proposals" onClick={refresh} />
        <IconButton icon={Unplug} label="Disconnect" disabled={isPlaying} onClick={disconnect} />
      </div>
      <div className="contribute-columns">
        <section className="stack" aria-label="Proposals">
          <h2 className="heading">{info.role === "harness" ? "Proposals" : "Your proposals"}</h2>
          {failure && <Notice tone="bad">{failure}</Notice>}
          {proposals?.length === 0 && (
            <p className="muted">None yet. Nothing is served until a maintainer accepts it.</p>
          )}
          <ul className="proposal-list">
            {proposals?.map((proposal) => (
              <li key={proposal.id}>
                <button type="button" className="choice" onClick={() => setShown(proposal)}>
                  <span className="truncate">{titleOf(proposal)}</span>
                  <StateBadge state={proposal.state} />
                  <span className="truncate muted">
                    {proposal.submitter}, {formatTime(proposal.createdAt)}
                  </span>
                </button>
              </li>
            ))}
          </ul>
        </section>
        <ProposalForm connection={connection} onProposed={showNew} />
      </div>
      {/* Outside the dock, whose clipping would make tools take the dialog's labels for hidden. */}
      {shown &&
        createPortal(
          <div className="contribute">
            <ProposalDialog
              connection={connection}
              listed={shown}
              onChanged={refresh}
              onClose={() => setShown(undefined)}
            />
          </div>,
          document.body,
        )}
    </>
  );
}

export default function ContributePanel(): ReactNode {
  const connection = useEvaluator((state) => state.connection);
  return (
    <div className="stack contribute">
      {connection ? (
        <Connected connection={connection} />
      ) : (
        <>
          <h2 className="heading">Propose a benchmark, an extension or a task to an evaluator</h2>
          <ConnectForm />
        </>
      )}
    </div>
  );
}
