import { ChevronsUpDown } from "lucide-react";
import { type ReactNode, useEffect, useState } from "react";
import { type Command, useCommands } from "../commands/commands.ts";
import { useAnalysis } from "../language/analysis-store.ts";
import { IconButton } from "../ui/Button.tsx";
import { Lazy } from "../ui/Lazy.tsx";
import { Tabs } from "../ui/Tabs.tsx";
import { useWorkspace } from "../workspace/workspace-store.ts";
import { showPanel, useLayout } from "./layout-store.ts";
import { PANELS } from "./panels.ts";

const COMMANDS: Command[] = PANELS.map(({ id, title }, place) => ({
  title: `Show ${title}`,
  shortcut: `Alt+${place + 1}`,
  run: () => showPanel(id),
}));

export function Dock({ onToggleHeight }: { onToggleHeight(): void }): ReactNode {
  const selected = useLayout(({ panel }) => (PANELS.find(({ id }) => id === panel) ?? PANELS[0]).id);
  const [mounted, setMounted] = useState([PANELS[0].id]);
  if (!mounted.includes(selected)) setMounted([...mounted, selected]);
  useCommands(COMMANDS);
  const active = useWorkspace((state) => state.active);
  const study = useAnalysis(({ checked }) => checked.get(active ?? "")?.kind === "study" && active);
  useEffect(() => {
    if (study) showPanel("study");
  }, [study]);
  return (
    <div className="pane dock">
      <div className="toolbar">
        <Tabs label="Panels" tabs={PANELS} selected={selected} onSelect={showPanel} />
        <span className="grow" />
        <IconButton icon={ChevronsUpDown} label="Make the panel tall or short" onClick={onToggleHeight} />
      </div>
      {PANELS.filter(({ id }) => mounted.includes(id)).map(({ id, title, Component }) => (
        // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, so the keyboard must reach it
        <div key={id} className="pane-body" role="tabpanel" aria-label={title} hidden={id !== selected} tabIndex={0}>
          <Lazy name={`${title} panel`}>
            <Component />
          </Lazy>
        </div>
      ))}
    </div>
  );
}
