import type { ReactNode } from "react";
import type { CauseGroup } from "../../runs/cause/group.ts";
import type { PracticeEpisode } from "../../runs/practice-result.ts";
import { MemberName } from "../ui/MemberName.tsx";

type Group = CauseGroup<PracticeEpisode>;

interface CausesProps {
  groups: readonly Group[];
  members?: readonly { benchmark: string }[];
  chosen?: Group;
  onChoose(group: Group | undefined): void;
}

/** Why episodes failed. A click narrows the table of episodes to one cause. */
export function Causes({ groups, members, chosen, onChoose }: CausesProps): ReactNode {
  if (groups.every(({ key }) => key === "timeout")) return null;
  return (
    <ul className="practice-causes" aria-label="Why episodes failed">
      {groups.map((group) => (
        <li key={`${group.benchmark} ${group.key}`}>
          <button
            type="button"
            title="List only these episodes"
            aria-pressed={group === chosen}
            onClick={() => onChoose(group === chosen ? undefined : group)}
          >
            <strong className="warn">{group.episodes.length} ×</strong>
            <span>
              {group.benchmark && (
                <>
                  <MemberName name={group.benchmark} among={members} />:{" "}
                </>
              )}
              {group.summary}
            </span>
          </button>
        </li>
      ))}
    </ul>
  );
}
