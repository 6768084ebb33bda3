import { create } from "zustand";

interface LayoutState {
  /** The id of the tab under the viewport. */
  panel: string;
  showFiles: boolean;
  dialog?: "gallery" | "commands" | "files";
}

export const useLayout = create<LayoutState>(() => ({ panel: "practice", showFiles: true }));

export function showDialog(dialog: LayoutState["dialog"]): void {
  useLayout.setState({ dialog });
}
