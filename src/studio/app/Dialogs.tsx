import { lazy, type ReactNode } from "react";
import { useAudit } from "../audit/audit-store.ts";
import { useCommandList } from "../commands/commands.ts";
import { QuickPick } from "../commands/QuickPick.tsx";
import { Lazy } from "../ui/Lazy.tsx";
import { createFile } from "../workspace/file-actions.ts";
import { PathDialog } from "../workspace/PathDialog.tsx";
import { focusFile, useWorkspace } from "../workspace/workspace-store.ts";
import { showDialog, useLayout } from "./layout-store.ts";

const Gallery = lazy(() => import("../gallery/Gallery.tsx"));
const ShareDialog = lazy(() => import("../workspace/ShareDialog.tsx"));
const AuditDialog = lazy(() => import("../audit/AuditDialog.tsx"));

function close(): void {
  showDialog(undefined);
}

function OpenDialog(): ReactNode {
  const dialog = useLayout((state) => state.dialog);
  const commands = useCommandList((state) => state.commands);
  const { files, active } = useWorkspace.getState();
  switch (dialog) {
    case "gallery":
      return <Gallery onClose={close} />;
    case "share":
      return active && <ShareDialog path={active} onClose={close} />;
    case "commands":
      return (
        <QuickPick
          title="Run a command"
          choices={commands.toSorted((a, b) => a.title.localeCompare(b.title))}
          onClose={close}
        />
      );
    case "files": {
      const choices = [...files.keys()].sort().map((path) => ({ title: path, run: () => focusFile(path) }));
      return <QuickPick title="Go to a file" choices={choices} onClose={close} />;
    }
    case "new-file": {
      const folder = active?.slice(0, active.lastIndexOf("/") + 1) ?? "";
      return (
        <PathDialog
          title="New file"
          label="Path"
          verb="Create"
          initial={folder}
          onAccept={createFile}
          onClose={close}
        />
      );
    }
  }
}

export function Dialogs(): ReactNode {
  const audited = useAudit((state) => state.isOpen && state.file);
  return (
    <Lazy name="dialog" quiet>
      <OpenDialog />
      {audited && <AuditDialog file={audited} />}
    </Lazy>
  );
}
