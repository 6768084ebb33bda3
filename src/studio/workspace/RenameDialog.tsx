import { type ReactNode, useEffect, useState } from "react";
import { BenchwrightError } from "../../core/error.ts";
import { listSome } from "../../core/suggest.ts";
import { Checkbox } from "../ui/inputs.tsx";
import { toast } from "../ui/toasts.ts";
import { BrokenReferences } from "./BrokenReferences.tsx";
import { checkMove, movePath } from "./file-actions.ts";
import { PathDialog } from "./PathDialog.tsx";
import { movedPath } from "./paths.ts";
import type { MovePlan } from "./references/consequences.ts";
import { useWorkspace } from "./workspace-store.ts";

const PAUSE_MS = 200;

interface Planned extends MovePlan {
  to: string;
}

async function plan(from: string, to: string): Promise<Planned> {
  checkMove(useWorkspace.getState().files, from, to);
  const { planMove } = await import("./references/consequences.ts");
  return { to, ...(await planMove(useWorkspace.getState().files, from, to)) };
}

/** Plans the move once the keys rest. */
function Planner({ from, to, onPlan }: { from: string; to: string; onPlan(planned?: Planned): void }): ReactNode {
  useEffect(() => {
    let isWanted = true;
    // A path that is half typed has no plan, and "Rename" says what is wrong with it.
    const start = async (): Promise<void> => {
      const planned = await plan(from, to).catch(() => undefined);
      if (isWanted) onPlan(planned);
    };
    const timer = setTimeout(start, PAUSE_MS);
    return () => {
      isWanted = false;
      clearTimeout(timer);
    };
  }, [from, to, onPlan]);
  return null;
}

export function RenameDialog({ from, onClose }: { from: string; onClose(): void }): ReactNode {
  const [shown, setShown] = useState<Planned>();
  const [updates, setUpdates] = useState(true);

  async function rename(to: string): Promise<void> {
    if (to === from) return;
    const planned = await plan(from, to);
    if (planned.broken.length > 0 && shown?.to !== to) {
      setShown(planned);
      throw new BenchwrightError("usage", "Nothing is renamed yet. Choose Rename again to go ahead.");
    }
    const rewrites = updates ? planned.rewrites : [];
    const overtaken = await movePath(from, to, rewrites);
    const updated = rewrites.map(({ path }) => movedPath(path, from, to)).filter((path) => !overtaken.includes(path));
    if (updated.length > 0) toast("good", `Updated the paths in ${listSome(updated)}.`);
    if (overtaken.length > 0) toast("warn", `${listSome(overtaken)} changed meanwhile, and may still name ${from}.`);
  }

  return (
    <PathDialog title={`Rename ${from}`} label="Path" verb="Rename" initial={from} onAccept={rename} onClose={onClose}>
      {(to) => (
        <>
          <Planner from={from} to={to} onPlan={setShown} />
          {shown && shown.rewrites.length > 0 && (
            <Checkbox
              label={`Update the references in ${listSome(shown.rewrites.map(({ path }) => path))}`}
              checked={updates}
              onChange={setUpdates}
            />
          )}
          {shown && <BrokenReferences broken={shown.broken} />}
        </>
      )}
    </PathDialog>
  );
}
