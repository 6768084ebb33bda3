import type { ReactNode } from "react";
import type { ProposalState } from "../../wire/proposal.ts";
import { Badge, type Tone } from "../ui/feedback.tsx";

const LOOKS: Record<ProposalState, [text: string, tone?: Tone]> = {
  checking: ["Being checked"],
  open: ["Awaits review", "info"],
  failed: ["Failed the pre-check", "bad"],
  accepted: ["Accepted", "good"],
  returned: ["Returned", "warn"],
  withdrawn: ["Withdrawn"],
};

export function StateBadge({ state }: { state: string }): ReactNode {
  const [text, tone] = LOOKS[state as ProposalState] ?? [state];
  return <Badge tone={tone}>{text}</Badge>;
}
