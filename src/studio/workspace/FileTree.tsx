import { ChevronDown, ChevronRight } from "lucide-react";
import { type KeyboardEvent, type ReactNode, useMemo, useRef, useState } from "react";
import { useShallow } from "zustand/react/shallow";
import { useProblemFiles } from "../language/problems.ts";
import { FileIcon } from "./FileIcon.tsx";
import { ancestorsOf } from "./paths.ts";
import { type TreeRow, treeRows } from "./tree-rows.ts";
import { openFile, useWorkspace } from "./workspace-store.ts";

interface FileTreeProps {
  /** The row that the keyboard and the toolbar act on. */
  selected: string | undefined;
  onSelect(path: string): void;
  onRename(): void;
  onDelete(): void;
}

export function FileTree({ selected, onSelect, onRename, onDelete }: FileTreeProps): ReactNode {
  const paths = useWorkspace(useShallow((state) => [...state.files.keys()]));
  const active = useWorkspace((state) => state.active);
  const troubled = useProblemFiles();
  const element = useRef<HTMLDivElement>(null);
  const [open, setOpen] = useState<ReadonlySet<string>>(new Set());
  const [revealed, setRevealed] = useState<string>();
  if (active !== revealed) {
    setRevealed(active);
    setOpen(new Set([...open, ...ancestorsOf(active ?? "")]));
  }
  const rows = useMemo(() => treeRows(paths, (folder) => open.has(folder)), [paths, open]);
  const place = Math.max(
    0,
    rows.findIndex(({ path }) => path === selected),
  );

  function activate({ path, isFolder }: TreeRow): void {
    onSelect(path);
    if (isFolder) setOpen(new Set(open.has(path) ? [...open].filter((other) => other !== path) : [...open, path]));
    else openFile(path);
  }

  function focus(target: number): void {
    (element.current?.children[target] as HTMLElement | undefined)?.focus();
  }

  function onKeyDown(event: KeyboardEvent, row: TreeRow): void {
    const isOpen = row.isFolder && open.has(row.path);
    const parent = rows.findIndex(({ path }) => path === ancestorsOf(row.path).at(-1));
    const actions: Record<string, () => void> = {
      ArrowDown: () => focus(place + 1),
      ArrowUp: () => focus(place - 1),
      Home: () => focus(0),
      End: () => focus(rows.length - 1),
      ArrowRight: () => (row.isFolder && !isOpen ? activate(row) : focus(place + 1)),
      ArrowLeft: () => (isOpen ? activate(row) : focus(parent)),
      Enter: () => activate(row),
      " ": () => activate(row),
      F2: onRename,
      Delete: onDelete,
    };
    if (!(event.key in actions)) return;
    event.preventDefault();
    actions[event.key]();
  }

  if (rows.length === 0) return <p className="empty">Drop in a folder, a zip or a model.</p>;
  return (
    <div ref={element} className="pane-body file-tree" role="tree" aria-label="Files" data-drop-folder="">
      {rows.map((row, index) => (
        <div
          key={row.path}
          className={`row choice ${troubled.includes(row.path) ? "bad" : ""}`}
          style={{ paddingLeft: row.depth * 14 - 6 }}
          role="treeitem"
          title={row.path}
          aria-level={row.depth}
          aria-selected={row.path === selected}
          aria-expanded={row.isFolder ? open.has(row.path) : undefined}
          tabIndex={index === place ? 0 : -1}
          data-drop-folder={row.isFolder ? row.path : (ancestorsOf(row.path).at(-1) ?? "")}
          onFocus={() => onSelect(row.path)}
          onClick={() => activate(row)}
          onKeyDown={(event) => onKeyDown(event, row)}
        >
          {row.isFolder ? open.has(row.path) ? <ChevronDown /> : <ChevronRight /> : <FileIcon path={row.path} />}
          <span className="truncate">{row.name}</span>
        </div>
      ))}
    </div>
  );
}
