import { type ReactNode, useEffect, useState } from "react";
import { Button } from "../ui/Button.tsx";
import { Dialog } from "../ui/Dialog.tsx";
import { Notice } from "../ui/feedback.tsx";
import { BrokenReferences } from "./BrokenReferences.tsx";
import { deletePath } from "./file-actions.ts";
import { pathsUnder } from "./paths.ts";
import type { Breakage } from "./references/consequences.ts";
import { useWorkspace } from "./workspace-store.ts";

export function DeleteDialog({ path, onClose }: { path: string; onClose(): void }): ReactNode {
  const count = useWorkspace((state) => pathsUnder(state.files, path).length);
  const [broken, setBroken] = useState<Breakage[] | "unknown">();
  useEffect(() => {
    import("./references/consequences.ts")
      .then(({ brokenByDeleting }) => brokenByDeleting(useWorkspace.getState().files, path))
      .then(setBroken, () => setBroken("unknown"));
  }, [path]);
  return (
    <Dialog title={`Delete ${path}?`} onClose={onClose}>
      <p>This removes {count === 1 ? "one file" : `${count} files`} for good.</p>
      {broken === "unknown" && <Notice tone="warn">The studio could not check which files need it.</Notice>}
      {Array.isArray(broken) && <BrokenReferences broken={broken} />}
      <div className="row end">
        <Button onClick={onClose}>Cancel</Button>
        <Button
          variant="danger"
          disabled={broken === undefined}
          onClick={() => {
            deletePath(path);
            onClose();
          }}
        >
          Delete
        </Button>
      </div>
    </Dialog>
  );
}
