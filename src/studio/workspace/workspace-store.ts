import { create } from "zustand";
import { BenchwrightError } from "../../document/error.ts";
import { type FileMap, type FileSource, memorySource } from "../../files/file-source.ts";

interface WorkspaceState {
  /** Replaced on every edit; a file that did not change keeps its array. */
  files: FileMap;
  tabs: readonly string[];
  active?: string;
  /** A place that the editor should show next. */
  reveal?: { path: string; line: number; column: number };
}

export const useWorkspace = create<WorkspaceState>(() => ({ files: new Map(), tabs: [] }));

/** The files as they are now. */
export function workspaceSource(): FileSource {
  return memorySource(useWorkspace.getState().files);
}

/** Writes files, and deletes those without bytes. Saving follows by itself. */
export function changeFiles(changes: Iterable<readonly [string, Uint8Array | undefined]>): void {
  const state = useWorkspace.getState();
  const files = new Map(state.files);
  for (const [path, bytes] of changes) {
    if (bytes) files.set(path, bytes);
    else files.delete(path);
  }
  const tabs = state.tabs.filter((path) => files.has(path));
  useWorkspace.setState({ files, tabs, active: tabs.find((path) => path === state.active) ?? tabs.at(-1) });
}

export function openFile(path: string, position?: { line: number; column: number }): void {
  const { files, tabs } = useWorkspace.getState();
  if (!files.has(path)) throw new BenchwrightError("missing-file", `${path} is not in the workspace.`);
  useWorkspace.setState({
    tabs: tabs.includes(path) ? tabs : [...tabs, path],
    active: path,
    reveal: position && { path, line: position.line, column: position.column },
  });
}

export function closeTab(path: string): void {
  const { tabs, active } = useWorkspace.getState();
  const rest = tabs.filter((tab) => tab !== path);
  const neighbour = rest[Math.min(tabs.indexOf(path), rest.length - 1)];
  useWorkspace.setState({ tabs: rest, active: active === path ? neighbour : active });
}
