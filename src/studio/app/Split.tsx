import type { ReactNode } from "react";
import { Group, type LayoutStorage, useDefaultLayout } from "react-resizable-panels";
import { readPreference, writePreference } from "../ui/preferences.ts";

const storage: LayoutStorage = { getItem: (name) => readPreference(name) as string | null, setItem: writePreference };

interface SplitProps {
  id: string;
  /** Of the panels that are on show. Each set has its own sizes. */
  panelIds: string[];
  orientation?: "vertical";
  children: ReactNode;
}

/** Resizable panels whose sizes are remembered. */
export function Split({ id, panelIds, orientation, children }: SplitProps): ReactNode {
  const { defaultLayout, onLayoutChanged } = useDefaultLayout({
    id,
    panelIds,
    storage,
    onlySaveAfterUserInteractions: true,
  });
  return (
    <Group id={id} orientation={orientation} defaultLayout={defaultLayout} onLayoutChanged={onLayoutChanged}>
      {children}
    </Group>
  );
}
