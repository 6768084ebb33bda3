import type { ReactNode } from "react";
import { Button } from "../ui/Button.tsx";
import { Notice } from "../ui/feedback.tsx";
import { dropSecondClick } from "../ui/second-click.ts";
import { resolveConflict, saveNow, useSaving } from "./saving.ts";
import { exportWorkspace } from "./transfer-commands.ts";

export function SavingNotices(): ReactNode {
  const failure = useSaving((state) => state.failure);
  const conflicts = useSaving((state) => state.conflicts);
  const isDrafted = useSaving((state) => state.isDrafted && state.unsaved);
  return (
    <div className="banners" onClickCapture={dropSecondClick}>
      {failure && (
        <Notice
          tone="bad"
          actions={
            <>
              <Button onClick={saveNow}>Try again</Button>
              <Button onClick={exportWorkspace}>Export a zip</Button>
            </>
          }
        >
          Your work is not being saved. {failure}
          {isDrafted && " Until then, this browser keeps your changes."}
        </Notice>
      )}
      {conflicts.slice(0, 1).map((path) => (
        <Notice
          key={path}
          tone="warn"
          actions={
            <>
              <Button onClick={() => resolveConflict(path, "both")}>Keep both</Button>
              <Button onClick={() => resolveConflict(path, "mine")}>Keep mine</Button>
              <Button onClick={() => resolveConflict(path, "theirs")}>Take the other</Button>
            </>
          }
        >
          {path} was also changed outside this tab, so your version is not saved yet.
          {conflicts.length > 1 && ` The same goes for ${conflicts.length - 1} more.`}
        </Notice>
      ))}
    </div>
  );
}
