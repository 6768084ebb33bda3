import { X } from "lucide-react";
import { basename } from "pathe";
import type { ReactNode } from "react";
import { useProblemFiles } from "../language/problems.ts";
import { IconButton } from "../ui/Button.tsx";
import { FileIcon } from "./FileIcon.tsx";
import { closeTab, openFile, useWorkspace } from "./workspace-store.ts";

function keepInView(tab: HTMLDivElement): () => void {
  // An observer also reports once at its start.
  const observer = new ResizeObserver(() => tab.scrollIntoView({ inline: "nearest", block: "nearest" }));
  observer.observe(tab.parentElement as HTMLElement);
  return () => observer.disconnect();
}

export function FileTabs(): ReactNode {
  const tabs = useWorkspace((state) => state.tabs);
  const active = useWorkspace((state) => state.active);
  const troubled = useProblemFiles();
  return (
    <nav className="toolbar file-tabs" aria-label="Open files">
      {tabs.map((path) => (
        <div key={path} className="file-tab" ref={path === active ? keepInView : undefined}>
          <button
            type="button"
            className={`row ${troubled.includes(path) ? "bad" : ""}`}
            title={path}
            aria-current={path === active}
            onClick={() => openFile(path)}
            onAuxClick={(event) => event.button === 1 && closeTab(path)}
          >
            <FileIcon path={path} />
            {tabs.some((other) => other !== path && basename(other) === basename(path)) ? path : basename(path)}
          </button>
          <IconButton icon={X} label={`Close ${path}`} onClick={() => closeTab(path)} />
        </div>
      ))}
    </nav>
  );
}
