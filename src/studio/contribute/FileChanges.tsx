import { type ReactNode, useMemo } from "react";
import type { GetProposalResponse } from "../../wire/gen/ale/v1/proposals_pb.ts";
import { describeChange, fileChanges } from "../../wire/proposal-files.ts";

const CLASSES: Record<string, string> = { "+": "added", "-": "removed", "@": "muted" };
/** Further files start folded. */
const MOST_UNFOLDED = 5;

export function FileChanges({ review }: { review: GetProposalResponse }): ReactNode {
  const changes = useMemo(() => fileChanges(review), [review]);
  return changes.map((change, index) => (
    <details key={change.path} className="file-change" open={index < MOST_UNFOLDED}>
      <summary>
        <code>{change.path}</code> <span className="muted">{describeChange(change)}</span>
      </summary>
      <pre>
        {change.lines?.map((line, place) => (
          <span key={place} className={CLASSES[line[0]]}>
            {line}
          </span>
        ))}
      </pre>
    </details>
  ));
}
