import "./workspace.css";
import { FilePlus, FolderInput, FolderOutput, Pencil, Trash2 } from "lucide-react";
import { type ReactNode, useEffect, useState } from "react";
import { showDialog } from "../app/layout-store.ts";
import { IconButton } from "../ui/Button.tsx";
import { describeUnlisted } from "./contents.ts";
import { DeleteDialog } from "./DeleteDialog.tsx";
import { FileTree } from "./FileTree.tsx";
import { ancestorsOf } from "./paths.ts";
import { RenameDialog } from "./RenameDialog.tsx";
import { useSaving } from "./saving.ts";
import { chooseAndImport, exportFolder } from "./transfer-commands.ts";
import { onFilesMoved, useWorkspace } from "./workspace-store.ts";

export function Explorer(): ReactNode {
  const active = useWorkspace((state) => state.active);
  const [selected, setSelected] = useState(active);
  const [asking, setAsking] = useState<{ action: "rename" | "delete"; path: string }>();
  const unlisted = useSaving((state) => state.unlisted);
  const folder = useWorkspace(({ files }) =>
    selected && files.has(selected) ? ancestorsOf(selected).at(-1) : selected,
  );
  useEffect(() => setSelected(active), [active]);
  useEffect(() => onFilesMoved((moved) => setSelected((path) => path && moved(path))), []);
  const ask = (action: "rename" | "delete") => (): void =>
    setAsking(selected === undefined ? undefined : { action, path: selected });
  const close = (): void => setAsking(undefined);
  return (
    <aside className="pane explorer" aria-label="Workspace">
      <div className="toolbar">
        <h2 className="heading grow truncate">Files</h2>
        <IconButton icon={FilePlus} label="New file" onClick={() => showDialog("new-file")} />
        <IconButton icon={FolderInput} label="Import files or a zip" onClick={() => chooseAndImport()} />
        <IconButton
          icon={FolderOutput}
          label={`Export ${folder ?? "a folder"} as a zip`}
          disabled={!folder}
          onClick={() => folder && exportFolder(folder)}
        />
        <IconButton icon={Pencil} label="Rename" disabled={!selected} onClick={ask("rename")} />
        <IconButton icon={Trash2} label="Delete" disabled={!selected} onClick={ask("delete")} />
      </div>
      <FileTree selected={selected} onSelect={setSelected} onRename={ask("rename")} onDelete={ask("delete")} />
      {unlisted > 0 && <p className="muted padded">{describeUnlisted(unlisted)}</p>}
      {asking?.action === "rename" && <RenameDialog from={asking.path} onClose={close} />}
      {asking?.action === "delete" && <DeleteDialog path={asking.path} onClose={close} />}
    </aside>
  );
}
