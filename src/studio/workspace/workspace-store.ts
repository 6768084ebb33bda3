import { create } from "zustand";
import { BenchwrightError } from "../../core/error.ts";
import type { Position } from "../../document/text.ts";
import { type FileMap, type FileSource, memorySource } from "../../files/file-source.ts";
import { type FileChanges, withChanges } from "./contents.ts";
import { freePath, isWithin, movedPath } from "./paths.ts";

interface WorkspaceState {
  /** Replaced on every edit; a file that did not change keeps its array. */
  files: FileMap;
  tabs: readonly string[];
  active?: string;
  /** Asks the editor to take the focus, and to show `position`. */
  reveal?: { path: string; position?: Position };
  /** The last rename of a file or a folder. */
  move?: { from: string; to: string };
}

export const useWorkspace = create<WorkspaceState>(() => ({ files: new Map(), tabs: [] }));

/** The files as they are now. */
export function workspaceSource(): FileSource {
  return memorySource(useWorkspace.getState().files);
}

/** Saving follows by itself. */
export function changeFiles(changes: FileChanges): void {
  const state = useWorkspace.getState();
  const files = withChanges(state.files, changes);
  const tabs = state.tabs.filter((path) => files.has(path));
  useWorkspace.setState({ files, tabs, active: tabs.find((path) => path === state.active) ?? tabs.at(-1) });
}

/** Follows a rename in the storage, with `edits` under the new paths. Tabs stay open. */
export function moveFiles(from: string, to: string, edits: FileChanges): void {
  const state = useWorkspace.getState();
  const moved = (path: string): string => movedPath(path, from, to);
  const files = new Map([...state.files].filter(([path]) => !isWithin(path, from)));
  for (const [path, bytes] of state.files) {
    if (!isWithin(path, from)) continue;
    // A file may have been made there while the storage was at work.
    const newcomer = files.get(moved(path));
    if (newcomer) files.set(freePath(files, moved(path)), newcomer);
    files.set(moved(path), bytes);
  }
  useWorkspace.setState({
    files: withChanges(files, edits),
    tabs: [...new Set(state.tabs.map(moved))],
    active: state.active && moved(state.active),
    move: { from, to },
  });
}

/** For what remembers a path. `listener` gets the new place of any path. Returns its end. */
export function onFilesMoved(listener: (moved: (path: string) => string) => void): () => void {
  return useWorkspace.subscribe(({ move }, before) => {
    if (move && move !== before.move) listener((path) => movedPath(path, move.from, move.to));
  });
}

export function openFile(path: string, position?: Position): void {
  const { files, tabs } = useWorkspace.getState();
  if (!files.has(path)) throw new BenchwrightError("missing-file", `${path} is not in the workspace.`);
  useWorkspace.setState({
    tabs: tabs.includes(path) ? tabs : [...tabs, path],
    active: path,
    reveal: position && { path, position },
  });
}

/** Opens the file with the cursor where it last was. */
export function focusFile(path: string): void {
  openFile(path);
  useWorkspace.setState({ reveal: { path } });
}

export function closeTab(path: string): void {
  const { tabs, active } = useWorkspace.getState();
  const rest = tabs.filter((tab) => tab !== path);
  const neighbour = rest[Math.min(tabs.indexOf(path), rest.length - 1)];
  useWorkspace.setState({ tabs: rest, active: active === path ? neighbour : active });
}
