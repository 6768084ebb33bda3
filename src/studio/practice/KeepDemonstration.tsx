import { type ReactNode, useCallback, useMemo, useState } from "react";
import { useCommands } from "../commands/commands.ts";
import { restart, usePlayer } from "../preview/player-store.ts";
import { Button } from "../ui/Button.tsx";
import { attempt } from "../ui/toasts.ts";

const TITLE = "Keep as a demonstration";

/** Stands under the verdict of an episode that was driven by hand to its end. */
export function KeepDemonstration(): ReactNode {
  const canKeep = usePlayer(({ showing }) => showing?.current.handActions !== undefined);
  const [isKeeping, setKeeping] = useState(false);
  const keep = useCallback(async () => {
    const { showing } = usePlayer.getState();
    setKeeping(true);
    await attempt(async () => showing && (await import("./demonstrations.ts")).keepDemonstration(showing));
    setKeeping(false);
  }, []);
  const isReady = canKeep && !isKeeping;
  useCommands(useMemo(() => (isReady ? [{ title: TITLE, shortcut: "Shift+Enter", run: keep }] : []), [isReady, keep]));
  return (
    <div className="row viewport-keep">
      {canKeep ? (
        <Button variant="primary" title={`${TITLE} (Shift+Enter)`} disabled={!isReady} onClick={keep}>
          {TITLE}
        </Button>
      ) : (
        <span>A demonstration holds only actions, so one with a pull or a fault cannot be kept.</span>
      )}
      <Button onClick={restart}>Try again</Button>
    </div>
  );
}
