import { create } from "zustand";
import { readPreference, writePreference } from "../ui/preferences.ts";

/** Below this width, in pixels, the editor needs the room of the file tree. */
const ROOMY = 1200;

interface LayoutState {
  /** The id of the tab under the viewport. One that no panel has means the first. */
  panel: string;
  showFiles: boolean;
  dialog?: "gallery" | "commands" | "files" | "new-file" | "share";
}

export const useLayout = create<LayoutState>(() => ({
  panel: String(readPreference("panel")),
  showFiles: Boolean(readPreference("show-files") ?? innerWidth >= ROOMY),
}));

export function showDialog(dialog: LayoutState["dialog"]): void {
  useLayout.setState({ dialog });
}

export function showPanel(panel: string): void {
  writePreference("panel", panel);
  useLayout.setState({ panel });
}

export function toggleFiles(): void {
  const showFiles = !useLayout.getState().showFiles;
  writePreference("show-files", showFiles);
  useLayout.setState({ showFiles });
}
