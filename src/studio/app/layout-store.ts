import { create } from "zustand";
import { readPreference, writePreference } from "../ui/preferences.ts";

/** Below this width, in pixels, the editor needs the room of the file tree. */
const ROOMY = 1200;
const NARROW = matchMedia("(width < 760px)");

interface LayoutState {
  /** The id of the tab under the viewport. One that no panel has means the first. */
  panel: string;
  showFiles: boolean;
  /** Whether the window has room for only one column, as a phone's has. */
  isNarrow: boolean;
  dialog?: "gallery" | "commands" | "files" | "new-file" | "share";
}

export const useLayout = create<LayoutState>(() => ({
  panel: String(readPreference("panel")),
  showFiles: Boolean(readPreference("show-files") ?? innerWidth >= ROOMY),
  isNarrow: NARROW.matches,
}));

NARROW.addEventListener("change", ({ matches }) => useLayout.setState({ isNarrow: matches }));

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
