import { type ComponentType, lazy } from "react";

interface Panel {
  id: string;
  title: string;
  /** Mounted when it is first shown, and kept from then on. */
  Component: ComponentType;
}

const landed = import.meta.glob<{ default: ComponentType }>([
  "../viewport/Viewport.tsx",
  "../practice/PracticePanel.tsx",
]);
const load = (path: string) => lazy(landed[path] ?? (async () => ({ default: () => null })));

export const Viewport = load("../viewport/Viewport.tsx");

/** The tabs under the viewport. Each gets a palette entry and the shortcut Alt with its number. */
export const PANELS: readonly Panel[] = [
  { id: "practice", title: "Practice", Component: load("../practice/PracticePanel.tsx") },
];
