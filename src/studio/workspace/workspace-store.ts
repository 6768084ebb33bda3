import { create } from "zustand";
import { BenchwrightError } from "../../core/error.ts";
import type { Position } from "../../document/text.ts";
import { type FileMap, type FileSource, memorySource } from "../../files/file-source.ts";
import { type FileChanges, withChanges } from "./contents.ts";

interface WorkspaceState {
  /** Replaced on every edit; a file that did not change keeps its array. */
  files: FileMap;
  tabs: readonly string[];
  active?: string;
  /** Asks the editor to take the focus, and to show `position`. */
  reveal?: { path: string; position?: Position };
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
