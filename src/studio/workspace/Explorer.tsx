import "./workspace.css";
import { FilePlus, FolderInput, Pencil, Trash2 } from "lucide-react";
import { type ReactNode, useEffect, useState } from "react";
import { showDialog } from "../app/layout-store.ts";
import { Button, IconButton } from "../ui/Button.tsx";
import { Dialog } from "../ui/Dialog.tsx";
import { FileTree } from "./FileTree.tsx";
import { deletePath, movePath } from "./file-actions.ts";
import { PathDialog } from "./PathDialog.tsx";
import { pathsUnder } from "./paths.ts";
import { chooseAndImport } from "./transfer-commands.ts";
import { useWorkspace } from "./workspace-store.ts";

function DeleteDialog({ path, onClose }: { path: string; onClose(): void }): ReactNode {
  const count = useWorkspace((state) => pathsUnder(state.files, path).length);
  return (
    <Dialog title={`Delete ${path}?`} onClose={onClose}>
      <p>This removes {count === 1 ? "one file" : `${count} files`} for good.</p>
      <div className="row end">
        <Button onClick={onClose}>Cancel</Button>
        <Button
          variant="primary"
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

export function Explorer(): ReactNode {
  const active = useWorkspace((state) => state.active);
  const [selected, setSelected] = useState(active);
  const [asking, setAsking] = useState<"rename" | "delete">();
  useEffect(() => setSelected(active), [active]);
  const close = (): void => setAsking(undefined);
  return (
    <aside className="pane explorer" aria-label="Workspace">
      <div className="toolbar">
        <h2 className="heading grow truncate">Files</h2>
        <IconButton icon={FilePlus} label="New file" onClick={() => showDialog("new-file")} />
        <IconButton icon={FolderInput} label="Import files or a zip" onClick={() => chooseAndImport()} />
        <IconButton icon={Pencil} label="Rename" disabled={!selected} onClick={() => setAsking("rename")} />
        <IconButton icon={Trash2} label="Delete" disabled={!selected} onClick={() => setAsking("delete")} />
      </div>
      <FileTree
        selected={selected}
        onSelect={setSelected}
        onRename={() => setAsking("rename")}
        onDelete={() => setAsking("delete")}
      />
      {selected && asking === "rename" && (
        <PathDialog
          title={`Rename ${selected}`}
          label="Path"
          verb="Rename"
          initial={selected}
          onAccept={(path) => movePath(selected, path)}
          onClose={close}
        />
      )}
      {selected && asking === "delete" && <DeleteDialog path={selected} onClose={close} />}
    </aside>
  );
}
