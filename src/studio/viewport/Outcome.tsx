import { ChevronDown, ChevronUp } from "lucide-react";
import { type ReactNode, useMemo, useState } from "react";
import { KeepDemonstration } from "../practice/KeepDemonstration.tsx";
import { isAtEnd, restart, seekTo, usePlayer } from "../preview/player-store.ts";
import { explain, type Verdict } from "../preview/verdict.ts";
import { Button, IconButton } from "../ui/Button.tsx";
import { Notice, type Tone } from "../ui/feedback.tsx";

const TONES: Record<Verdict["ending"], Tone> = { success: "good", timeout: "warn", failure: "bad", fault: "bad" };

/** How the episode ended: throughout a replay, and at the last step of a live one. */
function VerdictNotice(): ReactNode {
  const outcome = usePlayer(({ showing }) => showing?.current.outcome);
  const isDue = usePlayer(({ showing }) => showing && (showing.replay !== undefined || isAtEnd(showing.current)));
  const goal = usePlayer(({ showing }) => showing?.info.goal);
  const definesSuccess = usePlayer(({ showing }) => showing?.info.definesSuccess);
  const rows = usePlayer(({ showing }) => showing?.rows);
  const isDriven = usePlayer(({ driving, showing }) => driving && !showing?.replay && showing?.current.touched);
  const [isFolded, setFolded] = useState(false);
  const verdict = useMemo(
    () => isDue && outcome && goal && rows && explain(outcome, goal, rows),
    [isDue, outcome, goal, rows],
  );
  if (!verdict) return null;
  const hasOnlyEnded = verdict.ending === "timeout" && !definesSuccess;
  const fold = (
    <IconButton
      icon={isFolded ? ChevronUp : ChevronDown}
      label={isFolded ? "Show the reasons" : "Hide the reasons"}
      onClick={() => setFolded(!isFolded)}
    />
  );
  return (
    <Notice tone={hasOnlyEnded ? "info" : TONES[verdict.ending]} actions={verdict.reasons.length > 0 && fold}>
      <strong>{hasOnlyEnded ? `Ended after ${outcome?.steps} steps. No success is defined.` : verdict.headline}</strong>
      {isDriven && <KeepDemonstration />}
      <ul className="viewport-reasons" hidden={isFolded}>
        {verdict.reasons.map(({ clause, step, text }) => (
          <li key={`${clause} ${text}`}>
            <button type="button" className="viewport-reason" title="Go to that step" onClick={() => seekTo(step)}>
              {text}
            </button>
          </li>
        ))}
      </ul>
    </Notice>
  );
}

/** `blindness` says why nothing can be drawn. */
export function Outcome({ blindness }: { blindness?: string }): ReactNode {
  const problem = usePlayer((state) => state.problem);
  return (
    <>
      {blindness && <Notice tone="warn">{blindness}</Notice>}
      {problem === undefined ? (
        <VerdictNotice />
      ) : (
        <Notice tone="bad" actions={<Button onClick={restart}>Try again</Button>}>
          {problem}
        </Notice>
      )}
    </>
  );
}
